// Usage: node flying_squid.js VERSION PORT
// An offline flying-squid server on loopback, with hills in memory. It prints "ready", then answers
// each JSON line on stdin with one JSON line about its own state. It stops when stdin closes.
'use strict'

const answer = process.stdout.write.bind(process.stdout)
process.stdout.write = process.stderr.write.bind(process.stderr) // it logs to stdout
process.stdin.on('end', () => process.exit(0))

const { Vec3 } = require('vec3')
const [version, port] = process.argv.slice(2)

const server = require('flying-squid').createMCServer({
  version,
  host: '127.0.0.1',
  port: Number(port),
  'online-mode': false,
  'everybody-op': false,
  'max-players': 4,
  'max-entities': 100,
  'view-distance': 5,
  'player-list-text': { header: { text: '' }, footer: { text: '' } },
  gameMode: 0,
  difficulty: 1,
  generation: { name: 'diamond_square', options: { seed: 19, worldHeight: 80 } },
  kickTimeout: 60000,
  logging: false,
  noConsoleOutput: true,
  plugins: {}
})

const chat = []
const blockAt = (x, y, z) => server.overworld.getBlock(new Vec3(x, y, z))

const queries = {
  block: async (x, y, z) => (await blockAt(x, y, z)).name,
  async ground (x, z) {
    let y = 127
    while ((await blockAt(x, y, z)).boundingBox !== 'block') y--
    return y
  },
  player (name) {
    const player = server.getPlayer(name)
    if (!player) return null
    const items = {}
    for (const stack of player.inventory.slots.filter(Boolean)) {
      items[stack.name] = (items[stack.name] ?? 0) + stack.count
    }
    return { position: player.position.toArray(), items }
  },
  chat: () => chat,
  operators () {
    const appoint = require('./flying_squid_commands')
    server.on('newPlayer', player => player.once('spawned', () => appoint(server, player)))
    return true
  }
}

server.on('crash', () => process.exit(1))
server.on('error', error => console.error(error))
server.on('newPlayer', player => {
  player.on('chat', ({ message }) => chat.push([player.username, message]))
})
server.once('ready', () => {
  server.getSpawnPoint = async () => new Vec3(8.5, await queries.ground(8, 8) + 1, 8.5)
  // flying-squid hands each line of stdin to this.
  server.handleCommand = async line => {
    const [query, ...args] = JSON.parse(line)
    answer(JSON.stringify(await queries[query](...args)) + '\n')
  }
  answer('"ready"\n')
})
