// mineflayer's bots under orders, with default settings: the counterpart of ours.py.
'use strict'
const fs = require('fs')
const readline = require('readline')
const { once } = require('events')
const mineflayer = require('mineflayer')
const { Vec3 } = require('vec3')

const version = process.argv[2]
const bots = []
const now = () => performance.now() / 1000

// It steers straight and jumps at walls. Planning routes, as ours do, would cost it far more.
function goRound (bot, stops) {
  const record = { ticks: [], blocks: 0 }
  let last = bot.entity.position.clone()
  let stop = 1
  let since = now()
  bot.setControlState('forward', true)
  bot.setControlState('sprint', true)
  bot.on('physicsTick', () => {
    const here = bot.entity.position
    record.ticks.push(now())
    record.blocks += here.xzDistanceTo(last)
    last = here.clone()
    const [x, , z] = stops[stop % stops.length]
    if (Math.hypot(x - here.x, z - here.z) < 2 || now() - since > 5) [stop, since] = [stop + 1, now()]
    bot.look(Math.atan2(here.x - x, here.z - z), 0, true)
    bot.setControlState('jump', Boolean(bot.entity.isCollidedHorizontally || bot.entity.isInWater))
  })
  return record
}

const orders = {
  async chunks ({ file }) {
    const [{ _client: client, world }] = bots
    const packets = fs.readFileSync(file, 'utf8').trim().split('\n').map(line => Buffer.from(line, 'hex'))
    let times
    for (let pass = 0; pass < 5; pass++) {
      times = packets.map(packet => [1, 2, 3].map(() => {
        const started = now()
        const { name, params } = client.deserializer.parsePacketBuffer(packet).data
        client.emit(name, params)
        const state = world.getBlockStateId(new Vec3(params.x * 16 + 5, 40, params.z * 16 + 5))
        return [now() - started, state]
      }))
    }
    return times
  },
  async join ({ port, count }) {
    while (count--) {
      const username = `Theirs${bots.length}`
      const bot = mineflayer.createBot({ host: '127.0.0.1', port, version, username, viewDistance: 8 })
      bot.on('end', reason => { console.error(`${username} left: ${reason}`); process.exit(1) })
      bots.push(bot)
      await once(bot, 'spawn')
    }
    return null
  },
  async loaded () {
    return bots.reduce((sum, bot) => sum + bot.world.getColumns().length, 0)
  },
  async place ({ cells }) {
    cells.forEach(([x, y, z], n) => bots[n].chat(`/tp @s ${x + 0.5} ${y} ${z + 0.5}`))
    return null
  },
  async walk ({ rounds, seconds }) {
    const records = bots.map((bot, n) => goRound(bot, rounds[n]))
    const clock = []
    bots[0].on('time', () => clock.push([now(), bots[0].time.age]))
    await new Promise(resolve => setTimeout(resolve, seconds * 1000))
    return { ticks: records.map(r => r.ticks), blocks: records.map(r => r.blocks), clock }
  }
}

async function main () {
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const request = JSON.parse(line)
    console.log(JSON.stringify(await orders[request.order](request)))
  }
  process.exit(0)
}

main()
