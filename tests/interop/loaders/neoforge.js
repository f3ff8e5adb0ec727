// NeoForge, after its ServerConfigurationPacketListenerImpl patch, NetworkRegistry,
// NetworkComponentNegotiator, NetworkInitialization, configuration tasks and GenericPacketSplitter.
const nbt = require('prismarine-nbt')
const { bytes, varint, sized, string, list, slices, Reader } = require('./bytes')

const [PLAY, CONFIGURATION] = [1, 4]
const FLOWS = ['SERVERBOUND', 'CLIENTBOUND']
const [TO_SERVER, TO_CLIENT] = FLOWS
const BUILT_IN = ['minecraft:register', 'minecraft:unregister', 'neoforge:register', 'neoforge:network', 'neoforge:modded_network_setup_failed', 'c:version', 'c:register']
const own = (flow, ...paths) => paths.map(path => ({ id: `neoforge:${path}`, version: '1', flow, optional: true }))
const CHANNELS = new Map([
  [CONFIGURATION, [
    ...own(TO_CLIENT, 'config_file', 'frozen_registry_sync_start', 'frozen_registry', 'known_registry_data_maps', 'extensible_enum_data', 'feature_flags'),
    ...own(TO_SERVER, 'known_registry_data_maps_reply', 'extensible_enum_ack', 'feature_flags_ack'),
    ...own(undefined, 'frozen_registry_sync_completed', 'split'),
    { id: 'gems:settings', version: '2.1', flow: TO_CLIENT }
  ]],
  [PLAY, [
    ...own(TO_CLIENT, 'advanced_add_entity', 'advanced_open_screen', 'auxiliary_light_data', 'registry_data_map_sync', 'advanced_container_set_data', 'custom_time_packet', 'recipe_content'),
    ...own(undefined, 'split'),
    { id: 'gems:cut', version: '7', flow: TO_SERVER },
    { id: 'gems:glow', version: '1' },
    { id: 'lib:sync', version: 'v3' },
    { id: 'gems:extras', version: '9', optional: true }
  ]]
])

// NBT lists hold one type, so among compounds a string goes under an empty key.
function translatable (key, ...values) {
  const isMixed = values.some(value => typeof value !== 'string')
  const wrapped = values.map(value => typeof value === 'string' ? { '': nbt.string(value) } : value.value)
  const given = values.length ? { with: nbt.list(isMixed ? nbt.comp(wrapped) : nbt.string(values)) } : {}
  return nbt.comp({ translate: nbt.string(key), ...given })
}

const failure = (key, ...values) => translatable(`neoforge.network.negotiation.failure.${key}`, ...values)
const withoutName = tag => bytes(10, nbt.writeUncompressed(tag).subarray(3))

function compare (left, right, side) {
  if (left.flow && !right.flow) return failure(`flow.${side}.missing`, left.flow)
  if (left.flow && left.flow !== right.flow) return failure(`flow.${side}.mismatch`, left.flow, right.flow)
  if (left.version !== right.version) return failure('version.mismatch', left.version, right.version)
}

// The faults of the first kind that there is, as pairs of a channel and a text.
function negotiate (ours, theirs) {
  const match = (channel, others) => others.find(({ id }) => id === channel.id)
  const missing = (these, others, key) => these.filter(c => !c.optional && !match(c, others)).map(c => [c.id, failure(key)])
  const shared = ours.filter(channel => match(channel, theirs))
  const unlike = shared.map(c => [c.id, compare(c, match(c, theirs), 'client') ?? compare(match(c, theirs), c, 'server')])
  const kinds = [missing(theirs, ours, 'missing.client.server'), missing(ours, theirs, 'missing.server.client'), unlike.filter(([, why]) => why)]
  const faults = kinds.find(kind => kind.length) ?? []
  return { shared, faults: faults.map(([id, why]) => [id, id.startsWith('gems:') ? failure('mod', 'Gems', why) : why]) }
}

function agree (peer, query) {
  const channel = () => ({ id: query.string(), version: query.string(), flow: query.byte() ? FLOWS[query.varint()] : undefined, optional: !!query.byte() })
  const offered = new Map(query.list(() => [query.varint(), query.list(channel)]))
  query.end()
  peer.agreed = new Map()
  for (const [phase, ours] of CHANNELS) {
    const { shared, faults } = negotiate(ours, offered.get(phase) ?? [])
    if (faults.length) {
      peer.payload('neoforge:modded_network_setup_failed', list(faults, ([id, why]) => [string(id), withoutName(why)]))
      peer.kick(translatable('multiplayer.disconnect.incompatible', 'NeoForge 21.1.72'))
    }
    peer.agreed.set(phase, shared)
  }
  peer.payload('neoforge:network', list([...peer.agreed], ([phase, shared]) => [phase, list(shared, c => [c.id, c.id, c.version].map(string))]))
  peer.inspect = ({ packet, channel }) => {
    if (packet === 'custom_payload' && !channel.startsWith('minecraft:') && !has(peer, channel)) throw new Error(`No Channel for ${channel}`)
  }
}

const has = (peer, channel) => peer.agreed.get(peer.client.state === 'play' ? PLAY : CONFIGURATION).some(({ id }) => id === channel)

function send (peer, channel, data) {
  if (!has(peer, channel)) throw new Error(`Payload ${channel} may not be sent to the client!`)
  peer.payload(channel, data)
}

async function task (peer, channel, data, answer) {
  send(peer, `neoforge:${channel}`, data)
  return peer.reply(`neoforge:${answer}`)
}

// NeoForge splits only what is over 2 MiB.
function sendSplit (peer, packet) {
  const parts = slices(packet, Math.ceil(packet.length / 3))
  parts.forEach((part, n) => send(peer, 'neoforge:split', sized(bytes([1, 0, 2][n], part))))
}

function argumentTypes ({ data }) {
  const vanilla = JSON.stringify(data.protocol.types.command_node).match(/(?<="\d+":")(brigadier|minecraft):\w+/g)
  return [...vanilla, 'neoforge:enum', 'neoforge:modid']
}

async function syncRegistries (peer) {
  const registries = Object.entries({
    ...peer.registries,
    'minecraft:command_argument_type': argumentTypes(peer),
    'neoforge:holder_set_type': ['any', 'and', 'or', 'not'].map(name => `neoforge:${name}`)
  })
  send(peer, 'neoforge:frozen_registry_sync_start', list(registries, ([id]) => string(id)))
  for (const [id, names] of registries) {
    const data = bytes(string(id), list(names, (name, n) => [varint(n), string(name)]), 0)
    if (data.length > 4096) sendSplit(peer, peer.encode('custom_payload', { channel: 'neoforge:frozen_registry', data }))
    else send(peer, 'neoforge:frozen_registry', data)
  }
  ;(await task(peer, 'frozen_registry_sync_completed', undefined, 'frozen_registry_sync_completed')).end()
}

const packetId = (peer, name) => Number(Object.entries(peer.data.protocol.play.toClient.types.packet[1][0].type[1].mappings).find(([, n]) => n === name)[0])

// "/config <an enum> <a mod's id>", and after it "/msg".
function sendCommands (peer) {
  const type = name => varint(argumentTypes(peer).indexOf(name))
  const nodes = [
    [0, list([1, 4], varint)],
    [1, list([2], varint), string('config')],
    [2, list([3], varint), string('type'), type('neoforge:enum'), string('net.neoforged.fml.config.ModConfig$Type')],
    [6, 0, string('mod'), type('neoforge:modid')],
    [5, 0, string('msg')]
  ]
  peer.sendRaw(bytes(varint(packetId(peer, 'declare_commands')), list(nodes, node => node), 0))
}

// The golem holds a potion whose effect lists its cures, and wears what can break any block.
function sendEquipment (peer) {
  const numbers = Object.entries(peer.data.protocol.types.SlotComponentType[1].mappings)
  const stack = (item, component, value) => [1, varint(peer.data.itemsByName[item].id), 1, 0, Number(numbers.find(([, n]) => n === component)[0]), value]
  const effect = [0, 1, varint(600), false, true, true, false, true, list(['milk', 'protected_by_totem'], string)]
  const potion = stack('potion', 'potion_contents', [false, false, 1, effect])
  const helmet = stack('iron_helmet', 'can_break', [1, true, varint(-4), varint(-3), 2, varint(-1), 0, string('c:ores'), false, false, true])
  peer.sendRaw(bytes(varint(packetId(peer, 'entity_equipment')), 77, 128, potion, 5, helmet))
}

module.exports = {
  status: { isModded: true },
  sendSplit,

  async configure (peer) {
    peer.payload('minecraft:unregister', Buffer.from('minecraft:register\0minecraft:unregister\0gems:extras\0'))
    peer.payload('minecraft:register', Buffer.from(BUILT_IN.map(id => `${id}\0`).join('')))
    peer.payload('neoforge:register', varint(0))
    peer.send('ping', { id: 0 })
    const first = await peer.until(({ packet, channel }) => packet === 'pong' || channel === 'neoforge:register')
    if (first.packet === 'pong') {
      peer.kick('You are trying to connect to a server that is running NeoForge, but you are not. Please install NeoForge Version: 21.1.72 to connect to this server.')
    }
    agree(peer, new Reader(first.data))
    await peer.until(({ packet, id }) => packet === 'pong' && id === 0)
    peer.payload('minecraft:brand', string('neoforge'))
    await syncRegistries(peer)
    await peer.syncDataPacks()
    if (has(peer, 'neoforge:config_file')) send(peer, 'neoforge:config_file', bytes(string('gems-server.toml'), string('shiny = true')))
    const known = list(['minecraft:item'], id => [string(id), 1, string('gems:hardness'), true])
    const maps = await task(peer, 'known_registry_data_maps', known, 'known_registry_data_maps_reply')
    maps.list(() => [maps.string(), maps.list(() => maps.string())])
    maps.end()
    ;(await task(peer, 'extensible_enum_data', list(['net.minecraft.world.item.Rarity'], name => [string(name), string('BIDIRECTIONAL'), false]), 'extensible_enum_ack')).end()
    ;(await task(peer, 'feature_flags', list(['gems:polish'], string), 'feature_flags_ack')).end()
    send(peer, 'gems:settings', string('needs no answer'))
  },

  join (peer) {
    if (has(peer, 'neoforge:custom_time_packet')) throw new Error('the time would come in NeoForge\'s own packet')
    if (peer.since('1.21.2')) send(peer, 'neoforge:recipe_content', bytes(0, 0))
    sendCommands(peer)
  },

  spawn (peer, golem) {
    peer.send('spawn_entity', { ...golem, objectData: 0, velocity: { x: 0, y: 0, z: 0 } })
    send(peer, 'neoforge:advanced_add_entity', bytes(varint(golem.entityId), string('extra')))
    if (!peer.since('1.21.2')) sendEquipment(peer)
  },

  openMenu (peer, { number, window, title, extra }) {
    send(peer, 'neoforge:advanced_open_screen', bytes(varint(window), varint(number), title, sized(extra)))
  }
}
