// Forge 1.20.1, after its ServerLifecycleHooks, HandshakeHandler, HandshakeMessages, LoginWrapper,
// PlayMessages and VanillaPacketSplitter.
const { bytes, varint, sized, string, list, slices, Reader } = require('./bytes')

const HANDSHAKE = 'fml:handshake'
const MODS = [['minecraft', 'Minecraft', '1.20.1'], ['forge', 'Forge', '47.3.0'], ['gems', 'Gems', '2.0']]
const CHANNELS = Object.entries({ [HANDSHAKE]: 'FML3', 'fml:play': 'FML3', 'forge:split': '1.1', 'gems:main': '7.2' })
const [MOD_LIST, MOD_LIST_REPLY, REGISTRY, CONFIG, MOD_DATA, MISMATCH, ACKNOWLEDGE] = [1, 2, 3, 4, 5, 6, 99]

function request (peer, messageId, message) {
  const data = bytes(string(HANDSHAKE), sized(message))
  peer.send('login_plugin_request', { messageId, channel: 'fml:loginwrapper', data })
}

function checkChannels (peer, messageId, reply) {
  reply.list(() => reply.string())
  const theirs = new Map(reply.list(() => [reply.string(), reply.string()]))
  reply.list(() => [reply.string(), reply.string()])
  if (theirs.get('gems:main') === '7.2') return
  request(peer, messageId, bytes(MISMATCH, list([['gems:main', '7.2']], pair => pair.map(string))))
  peer.kick('Connection closed - mismatched mod channel list')
}

module.exports = {
  status: { forgeData: { channels: [], mods: [], truncated: false, fmlNetworkVersion: 3 } },

  async logIn (peer, host) {
    if (host.split('\0')[1] !== 'FML3') {
      peer.kick('This server has mods that require Forge to be installed on the client. Contact your server admin for more details.')
    }
    const registries = Object.entries(peer.registries)
    const snapshot = names => [list(names.map((name, n) => [string(name), varint(n)]).reverse(), e => e), 0, 0, 0]
    const messages = [
      bytes(MOD_DATA, list(MODS, mod => mod.map(string))),
      bytes(MOD_LIST, list(MODS, ([id]) => string(id)), list(CHANNELS, pair => pair.map(string)), list(registries, ([id]) => string(id)), 0),
      ...registries.map(([id, names]) => bytes(REGISTRY, string(id), true, snapshot(names))),
      bytes(REGISTRY, string('gems:cuts'), false),
      bytes(CONFIG, string('gems-server.toml'), string('shiny = true'))
    ]
    messages.forEach((message, index) => request(peer, index, message))
    const awaited = new Set([...messages.keys()].slice(1))
    while (awaited.size) {
      const { messageId, data } = await peer.expect('login_plugin_response')
      if (!data && !awaited.has(messageId)) continue
      if (!data) peer.kick('Unexpected custom data from client')
      const wrapper = new Reader(data)
      if (wrapper.string() !== HANDSHAKE) throw new Error('the reply is on another channel')
      const reply = new Reader(wrapper.take(wrapper.varint()))
      const expected = messages[messageId][0] === MOD_LIST ? MOD_LIST_REPLY : ACKNOWLEDGE
      if (reply.byte() !== expected || !awaited.delete(messageId)) throw new Error(`a wrong reply to ${messageId}`)
      if (expected === MOD_LIST_REPLY) checkChannels(peer, messageId, reply)
      reply.end()
    }
  },

  join (peer) { peer.payload('minecraft:brand', string('forge')) },

  // Forge splits only what is over 8 MiB.
  sendSplit (peer, packet) {
    const parts = slices(packet, Math.ceil(packet.length / 3))
    parts.forEach((part, n) => peer.payload('forge:split', bytes([1, 0, 2][n], part)))
  },

  spawn (peer, { type, entityId, objectUUID, x, y, z }) {
    const fixed = Buffer.alloc(4 + 16 + 24 + 3 + 6)
    fixed.writeInt32BE(entityId)
    fixed.write(objectUUID.replaceAll('-', ''), 4, 'hex')
    ;[x, y, z].forEach((value, n) => fixed.writeDoubleBE(value, 20 + 8 * n))
    peer.payload('fml:play', bytes(0, varint(type), fixed, string('extra')))
  },

  openMenu (peer, { number, window, title, extra }) {
    peer.payload('fml:play', bytes(1, varint(number), varint(window), title, sized(extra)))
  }
}
