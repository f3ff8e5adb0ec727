// Fabric API, after its ServerConfigurationNetworkAddon, RegistrySyncManager,
// DirectRegistryPacketHandler, RegistrySyncPayload, FabricPacketSplitter and screen Networking.
const { bytes, varint, string, list, slices } = require('./bytes')

const PART = 4096 // 1 MiB in Fabric
const DIRECT = 'fabric:registry/sync/direct'
const SYNC = 'fabric:registry/sync'
const COMPLETE = 'fabric:registry/sync/complete'

function registryData (peer) {
  const short = namespace => string(namespace === 'minecraft' ? '' : namespace)
  const byNamespace = names => [...Map.groupBy(names, name => name.split(':')[0])]
  const path = name => string(name.split(':')[1])
  return list(byNamespace(Object.keys(peer.registries)), ([namespace, ids]) => [short(namespace), list(ids, id => {
    const names = peer.registries[id]
    let last = 0
    // The mod's entries go first, which makes the second gap negative.
    const groups = list(byNamespace(names).reverse(), ([namespace, run]) => {
      const gap = names.indexOf(run[0]) - last
      last = names.indexOf(run.at(-1))
      return [short(namespace), varint(1), varint(gap), list(run, path)]
    })
    return [path(id), peer.since('1.21.4') ? 0 : [], groups]
  })])
}

function sendRegistries (peer) {
  const data = registryData(peer)
  if (peer.since('1.21.11')) {
    const packet = peer.encode('custom_payload', { channel: SYNC, data })
    for (const part of slices(bytes(varint(packet.length), packet), PART)) peer.payload('fabric:split', part)
    return
  }
  // From 1.20.5 a slice is the whole array behind the buffer, with its unused end.
  const padded = Buffer.concat([data], 2 ** Math.ceil(Math.log2(data.length)))
  for (const part of peer.since('1.20.5') ? [padded] : slices(data, PART)) peer.payload(DIRECT, part)
  peer.payload(DIRECT)
}

module.exports = {
  async logIn (peer) {
    if (peer.since('1.20.2')) return
    const channel = 'fabric-networking-api-v1:early_registration'
    peer.send('login_plugin_request', { messageId: 0, channel, data: varint(0) })
    await peer.expect('login_plugin_response')
  },

  async configure (peer) {
    peer.payload('minecraft:register', Buffer.from(`c:version\0c:register\0${COMPLETE}`))
    peer.send('ping', { id: 0xFAB71C })
    const first = await peer.until(({ packet, channel }) => packet === 'pong' || channel === 'minecraft:register')
    const channels = first.data?.toString().split('\0') ?? []
    if (channels.includes(peer.since('1.21.11') ? SYNC : DIRECT)) {
      sendRegistries(peer)
      ;(await peer.reply(COMPLETE)).end()
    } else if (peer.since('1.21.4')) {
      peer.kick('This server requires Fabric Loader and Fabric API installed on your client!')
    }
    if (channels.includes('c:version')) {
      peer.payload('c:version', list([1], varint))
      await peer.reply('c:version')
    }
    peer.payload('minecraft:brand', string('fabric'))
    await peer.syncDataPacks()
  },

  join (peer) {
    if (peer.since('1.20.2')) return
    sendRegistries(peer)
    peer.payload('minecraft:brand', string('fabric'))
  },

  openMenu (peer, { name, window, title, extra }) {
    peer.payload('fabric-screen-handler-api-v1:open_screen', bytes(string(name), window, title, extra))
  }
}
