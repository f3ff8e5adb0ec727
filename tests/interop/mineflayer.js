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

// minecraft-data lists a recipe serializer that the game lacks (its pull request 1291), and so
// misnumbers the later ones.
for (const version of ['1.20.6', '1.21.1']) {
  const recipes = require('minecraft-data')(version).protocol.play.toClient.types.packet_declare_recipes
  const kind = recipes[1][0].type[1].type[1][1].type[1]
  kind.mappings = { ...Object.values(kind.mappings).filter(name => !name.endsWith('banneraddpattern')) }
}

async function until (bot, condition) {
  for (let ticks = 0; !condition(); ticks++) {
    if (ticks > 200) throw new Error(`timed out waiting for ${condition}`)
    await bot.waitForTicks(1)
  }
}

const blockAt = (bot, cell) => bot.blockAt(new Vec3(...cell))
const idOf = (bot, item) => bot.registry.itemsByName[item].id
const carried = (window, item) => window.items().find(stack => stack.name === item)

// Opens a window, works in it and closes it, leaving the server time to answer each step.
async function within (bot, opening, work) {
  const window = await opening
  const result = await work(window)
  await bot.waitForTicks(2)
  window.close()
  await bot.waitForTicks(2)
  return result
}

const commands = {
  problems: () => problems.splice(0),

  async join (_, { name, port, version, watching }) {
    const bot = mineflayer.createBot({ host: '127.0.0.1', port, username: name, version, physicsEnabled: !watching })
    bots.set(name, bot)
    bot.on('error', error => problems.push(`${name}: ${error.stack}`))
    bot.on('kicked', reason => problems.push(`${name} was kicked: ${JSON.stringify(reason)}`))
    await once(bot, 'spawn')
    if (watching) return null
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

  async carries (bot) {
    await bot.waitForTicks(2)
    const counts = {}
    for (const { name, count } of bot.inventory.items()) counts[name] = (counts[name] ?? 0) + count
    return counts
  },

  async craft (bot, { item, times, table }) {
    const block = table ? blockAt(bot, table) : null
    for (let made = 0; made < times; made++) {
      await bot.waitForTicks(2)
      const recipe = () => bot.recipesFor(idOf(bot, item), null, 1, block)[0]
      await until(bot, recipe) // its ticks are its own, so the ingredients may still be on their way
      await bot.craft(recipe(), 1, block)
    }
  },

  smelt: (bot, { cell, input, fuel }) => within(bot, bot.openFurnace(blockAt(bot, cell)), async furnace => {
    await furnace.putFuel(idOf(bot, fuel), null, 1)
    await furnace.putInput(idOf(bot, input), null, 1)
    await until(bot, () => furnace.progress > 0.5 && furnace.fuel < 1)
    await until(bot, () => furnace.outputItem())
    return (await furnace.takeOutput()).name
  }),

  trade: (bot, { cell, put, take }) => within(bot, bot.openContainer(blockAt(bot, cell)), async chest => {
    await chest.deposit(idOf(bot, put[0]), null, put[1])
    await chest.withdraw(idOf(bot, take[0]), null, take[1])
    return chest.inventoryStart
  }),

  enchant: (bot, { cell, item }) => within(bot, bot.openEnchantmentTable(blockAt(bot, cell)), async table => {
    await table.putTargetItem(carried(table, item))
    await table.putLapis(carried(table, 'lapis_lazuli'))
    await until(bot, () => table.enchantments[0].expected.level > 0)
    const { enchant, level } = table.enchantments[0].expected
    await table.enchant(0)
    await table.takeTargetItem()
    return [bot.registry.enchantments[enchant].name, level]
  }),

  rename: (bot, { cell, item, to }) => within(bot, bot.openAnvil(blockAt(bot, cell)), async anvil => {
    await anvil.rename(carried(anvil, item), to)
    return bot.experience.level
  }),

  async sleep (bot, { cell }) {
    await until(bot, () => !bot.time.isDay)
    await bot.sleep(blockAt(bot, cell))
    await once(bot, 'wake')
    return bot.time.isDay
  },

  sees: (bot, { other }) => bot.players[other]?.entity?.position.toArray() ?? null,

  // All that a spectator is shown but the blocks, as soon as it has caught up.
  watches: bot => ({
    mode: bot.game.gameMode,
    dimension: bot.game.dimension,
    entities: Object.values(bot.entities).filter(entity => entity !== bot.entity).map(entity => (
      [entity.username ?? entity.name, entity.position.toArray(), entity.heldItem?.name ?? null]
    ))
  }),

  // Digs, strikes and talks, whatever its game mode allows.
  meddle (bot, { cell }) {
    const location = new Vec3(...cell)
    for (const status of [0, 2]) bot._client.write('block_dig', { status, location, face: 1, sequence: 1 })
    bot.attack(bot.nearestEntity(entity => entity.name === 'cow'))
    bot.chat('/kill')
    bot.chat('hello')
    return once(bot, 'messagestr').then(([text]) => text)
  },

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
