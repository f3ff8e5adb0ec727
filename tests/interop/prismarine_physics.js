// Reads a scene and a list of states as JSON; prints where prismarine-physics takes each in one tick.
const { Physics, PlayerState } = require('prismarine-physics')
const { Vec3 } = require('vec3')

const { version, floor, blocks, ticks } = JSON.parse(require('fs').readFileSync(0, 'utf8'))
const data = require('minecraft-data')(version)
const Block = require('prismarine-block')(version)
const placed = new Map(blocks.map(([x, y, z, state]) => [`${x},${y},${z}`, state]))
const made = new Map()

const world = {
  getBlock (point) {
    const cell = point.floored()
    const key = `${cell.x},${cell.y},${cell.z}`
    if (!made.has(key)) {
      const plain = data.blocksByName[cell.y < floor ? 'stone' : 'air'].defaultState
      made.set(key, Object.assign(Block.fromStateId(placed.get(key) ?? plain, 0), { position: cell }))
    }
    return made.get(key)
  }
}
const physics = Physics(data, world)

function step (tick) {
  const bot = {
    version,
    entity: {
      position: new Vec3(...tick.position),
      velocity: new Vec3(...tick.velocity),
      onGround: tick.onGround,
      yaw: Math.PI - tick.yaw * Math.PI / 180,
      pitch: 0,
      effects: {}
    },
    jumpTicks: tick.jumpDelay,
    inventory: { slots: [] }
  }
  const after = physics.simulatePlayer(new PlayerState(bot, tick.control), world)
  return [after.pos.toArray(), after.vel.toArray(), after.onGround, after.isCollidedHorizontally, after.isInWater]
}

console.log(JSON.stringify(ticks.map(step)))
