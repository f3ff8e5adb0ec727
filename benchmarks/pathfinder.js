// mineflayer-pathfinder under orders: one JSON request a line on stdin, one JSON answer on stdout.
'use strict'
const readline = require('readline')
const mineflayer = require('mineflayer')
const { pathfinder, Movements, goals } = require('mineflayer-pathfinder')

const [port, version] = process.argv.slice(2)
const bot = mineflayer.createBot({ host: '127.0.0.1', port: Number(port), version, username: 'Theirs' })
bot.loadPlugin(pathfinder)
const answer = value => console.log(JSON.stringify(value))
const goalAt = ([x, y, z]) => new goals.GoalNear(x, y, z, 1.5)

const orders = {
  async command ({ text }) {
    bot.chat(text)
    return {}
  },
  async loaded () {
    return { chunks: bot.world.getColumns().length }
  },
  async plan ({ goal, seconds }) {
    const started = performance.now()
    const search = bot.pathfinder.getPathFromTo(
      bot.pathfinder.movements, bot.entity.position, goalAt(goal), { timeout: seconds * 1000 })
    let spent = 0
    let result
    for (let before = started; ; before = performance.now()) {
      result = search.next().value.result
      spent += performance.now() - before
      if (result.status !== 'partial') break
      await new Promise(resolve => setImmediate(resolve)) // keep-alives; not counted
    }
    return { found: result.status === 'success', ms: spent, nodes: result.visitedNodes }
  },
  // goto() gives up when thinking times out; a standing goal keeps trying, which is kinder.
  async walk ({ goal, seconds }) {
    const started = performance.now()
    const [x, y, z] = goal
    const off = () => bot.entity.position.distanceTo(bot.entity.position.clone().set(x + 0.5, y, z + 0.5))
    bot.pathfinder.setGoal(goalAt(goal))
    while (off() > 2 && performance.now() - started < seconds * 1000) {
      await new Promise(resolve => setTimeout(resolve, 50))
    }
    bot.pathfinder.setGoal(null)
    return { arrived: off() <= 2, seconds: (performance.now() - started) / 1000, left: off() }
  }
}

bot.once('spawn', async () => {
  bot.pathfinder.setMovements(new Movements(bot))
  answer({})
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const request = JSON.parse(line)
    answer(await orders[request.order](request))
  }
  process.exit(0)
})
bot.on('end', reason => { console.error(`mineflayer left: ${reason}`); process.exit(1) })
