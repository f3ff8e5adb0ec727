// A server with the mod "gems", on the loader and version named in its arguments. It prints its
// port, and answers each line on stdin with a line of JSON: "state" is the player as the server has
// it, and "plain" is what becomes of node-minecraft-protocol's own client, which has no loader.
const { once } = require('events')
const readline = require('readline')
const mc = require('minecraft-protocol')
const nbt = require('prismarine-nbt')
const { Reader } = require('./bytes')
const { World, registriesOf } = require('./world')

const [loaderName, version] = process.argv.slice(2)
const loader = require(`./${loaderName}`)
const data = require('minecraft-data')(version)
const state = { logins: 0, faults: [], world: null }

class Kicked extends Error {}

class Peer {
  constructor (client) {
    Object.assign(this, { client, data, registries: registriesOf(data), queue: [], wake () {} })
    client.on('error', error => error.code || state.faults.push(String(error)))
    client.on('packet', (params, { name }) => {
      if (name === 'set_protocol') client.state = params.nextState === 1 ? 'status' : 'login'
      if (name === 'login_acknowledged') client.state = 'configuration'
      if (name === 'finish_configuration') client.state = 'play'
      this.queue.push({ ...params, packet: name })
      this.wake()
    })
  }

  since (release) { return data.version['>='](release) }

  // The library's writer steps over some zero bytes without setting them.
  encode (name, params) {
    const { proto } = this.client.serializer
    const packet = Buffer.alloc(proto.sizeOf({ name, params }, 'packet'))
    proto.write({ name, params }, packet, 0, 'packet')
    return packet
  }

  send (name, params = {}) { this.sendRaw(this.encode(name, params)) }
  sendRaw (packet) { this.client.writeRaw(packet) }
  payload (channel, data = Buffer.alloc(0)) { this.send('custom_payload', { channel, data }) }

  async next () {
    while (!this.queue.length) await new Promise(resolve => { this.wake = resolve })
    const packet = this.queue.shift()
    this.inspect?.(packet)
    return packet
  }

  async until (isWanted) {
    for (;;) {
      const packet = await this.next()
      if (isWanted(packet)) return packet
    }
  }

  expect (name) { return this.until(({ packet }) => packet === name) }

  // Finishing a task other than the current one is an error in the game.
  async reply (channel) {
    const isModded = packet => packet.packet === 'custom_payload' && !packet.channel.startsWith('minecraft:')
    const packet = await this.until(isModded)
    if (packet.channel !== channel) throw new Error(`${packet.channel} came instead of ${channel}`)
    return new Reader(packet.data)
  }

  text (text) {
    return this.since('1.20.3') && this.client.state !== 'login' ? nbt.string(text) : JSON.stringify({ text })
  }

  kick (reason) {
    const name = this.client.state === 'play' ? 'kick_disconnect' : 'disconnect'
    this.send(name, { reason: typeof reason === 'string' ? this.text(reason) : reason })
    throw new Kicked()
  }

  // Vanilla's own task in configuration.
  async syncDataPacks () {
    this.send('select_known_packs', { packs: [] })
    await this.expect('select_known_packs')
    for (const registry of Object.values(data.loginPacket.dimensionCodec)) this.send('registry_data', registry)
  }
}

async function serve (peer) {
  const { nextState, serverHost, protocolVersion } = await peer.expect('set_protocol')
  if (nextState === 1) {
    await peer.expect('ping_start')
    const status = { version: { name: version, protocol: data.version.version }, description: 'Gems' }
    peer.send('server_info', { response: JSON.stringify({ ...status, ...loader.status }) })
    return peer.send('ping', await peer.expect('ping'))
  }
  state.logins++
  if (protocolVersion !== data.version.version) throw new Error(`protocol ${protocolVersion}`)
  const { username } = await peer.expect('login_start')
  await loader.logIn?.(peer, serverHost)
  peer.send('success', { uuid: '00000000-0000-0000-0000-000000000007', username, properties: [] })
  if (peer.since('1.20.2')) {
    await peer.expect('login_acknowledged')
    await loader.configure(peer)
    peer.send('finish_configuration')
    await peer.expect('finish_configuration')
  } else {
    peer.client.state = 'play'
  }
  const world = state.world = new World(peer, loader)
  world.join()
  for (;;) world.handle(await peer.next())
}

function joinPlainly (port) {
  return new Promise(resolve => {
    const client = mc.createClient({ host: '127.0.0.1', port, version, username: 'Plain', auth: 'offline' })
    client.on('ping', ({ id }) => client.state === 'configuration' && client.write('pong', { id }))
    client.on('disconnect', ({ reason }) => resolve(JSON.stringify(reason)))
    client.on('login', () => resolve('let in'))
  })
}

async function main () {
  const server = new mc.Server(version)
  server.on('connection', client => {
    client.socket.setNoDelay(true)
    serve(new Peer(client))
      .catch(error => error instanceof Kicked || state.faults.push(error.stack))
      .finally(() => client._end())
  })
  server.listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.socketServer.address()
  console.log(port)
  for await (const line of readline.createInterface({ input: process.stdin })) {
    console.log(JSON.stringify(line === 'plain' ? await joinPlainly(port) : { ...state, world: state.world?.view() }))
  }
  process.exit()
}

main()
