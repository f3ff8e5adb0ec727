// Drives mineflayer bots: one JSON request a line on stdin, one JSON answer a line on stdout.
const readline = require('node:readline')
const { once } = require('node:events')
const { setTimeout } = require('node:timers/promises')
const mineflayer = require('mineflayer')
const { Vec3 } = require('vec3')

const bots = new Map()
const problems = []
const write = process.stdout.write.bind(process.stdout)
// The protocol library reports packets that it cannot read on the console.
console.log = console.warn = (...words) => problems.push(words.join(' ').slice(0, 500))

async function until (bot, condition) {
  for (let ticks = 0; !condition(); ticks++) {
    if (ticks > 200) throw new Error(`timed out waiting for ${condition}`)
    await bot.waitForTicks(1)
  }
}

const commands = {
  problems: () => problems.splice(0),

  async join (_, { name, port, version }) {
    const bot = mineflayer.createBot({ host: '127.0.0.1', port, username: name, version })
    bots.set(name, bot)
    bot.on('error', error => problems.push(`${name}: ${error.stack}`))
    bot.on('kicked', reason => problems.push(`${name} was kicked: ${JSON.stringify(reason)}`))
    await once(bot, 'spawn')
    await bot.waitForChunksToLoad()
    await until(bot, () => bot.entity.onGround)
    return bot.entity.position.toArray()
  },

  async quit (bot) {
    bot.quit()
    await once(bot, 'end')
  },

  blocks: (bot, { cells }) => cells.map(cell => bot.blockAt(new Vec3(...cell))?.name ?? null),

  async walk (bot, { to }) {
    const goal = new Vec3(...to)
    await bot.lookAt(goal.offset(0, bot.entity.eyeHeight, 0))
    bot.setControlState('forward', true)
    await until(bot, () => bot.entity.position.xzDistanceTo(goal) < 0.4)
    bot.clearControlStates()
    await bot.waitForTicks(12)
    return bot.entity.position.toArray()
  },

  dig: (bot, { cell }) => bot.dig(bot.blockAt(new Vec3(...cell))),

  async hold (bot, { item }) {
    const find = () => bot.inventory.items().find(stack => stack.name === item)
    await until(bot, find)
    await bot.equip(find(), 'hand')
    await bot.waitForTicks(1)
  },

  place: (bot, { on }) => bot.placeBlock(bot.blockAt(new Vec3(...on)), new Vec3(0, 1, 0)),

  async healthBelow (bot, { limit }) {
    await until(bot, () => bot.health < limit)
    return bot.health
  },

  async kill (bot, { kind }) {
    const prey = bot.nearestEntity(entity => entity.name === kind)
    let dead = false
    bot.on('entityDead', entity => { dead ||= entity === prey })
    await bot.waitForTicks(22)
    await bot.lookAt(prey.position, true)
    bot.attack(prey)
    await until(bot, () => dead)
  },

  async eat (bot) {
    const before = bot.food
    await bot.consume()
    await until(bot, () => bot.food > before)
    return bot.food
  },

  sees: (bot, { other }) => bot.players[other]?.entity?.position.toArray() ?? null,

  async say (bot, { text, to }) {
    const heard = once(bots.get(to), 'chat')
    bot.chat(text)
    return (await heard).slice(0, 2)
  }
}

async function tooSlow (command) {
  await setTimeout(30_000)
  throw new Error(`${command} took too long`)
}

async function main () {
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const request = JSON.parse(line)
    try {
      const work = commands[request.command](bots.get(request.name), request)
      const result = await Promise.race([work, tooSlow(request.command)])
      write(JSON.stringify({ result: result ?? null }) + '\n')
    } catch (error) {
      write(JSON.stringify({ error: `${error.stack}\n${problems.join('\n')}` }) + '\n')
    }
  }
  process.exit(0)
}

main()
