// An online-mode node-minecraft-protocol server that passes the player's chat to that library's
// client-side verifier, as a server relays it to onlookers. Prints a JSON line for each finding.
const crypto = require('crypto')
const http = require('http')
const { EventEmitter, once } = require('events')
const mc = require('minecraft-protocol')
const yggdrasil = require('yggdrasil')
const verifyChat = require('minecraft-protocol/src/client/chat')
const { computeChatChecksum } = require('minecraft-protocol/src/datatypes/checksums')

const [version, playerId] = process.argv.slice(2)
const data = require('minecraft-data')(version)
const STRANGER = '00000000-0000-0000-0000-000000000007'
const WINDOW = 20

const report = finding => console.log(JSON.stringify(finding))
const component = text =>
  data.supportFeature('chatPacketsUseNbtComponents') ? { type: 'string', value: text } : JSON.stringify(text)

function host (client) {
  client.socket.setNoDelay(true)
  // The library's server-side checks accept only keys that Mojang has signed.
  for (const name of ['chat_session_update', 'chat_message', 'message_acknowledgement']) {
    client.removeAllListeners(name)
  }
  const onlooker = Object.assign(new EventEmitter(), { version, write () {} })
  verifyChat(onlooker, {})
  const tracked = Array(WINDOW).fill(null)
  let index = 0
  let globalIndex = 0

  function tell (senderUuid, plainMessage, signature) {
    tracked.push(signature)
    client.write('player_chat', {
      globalIndex: globalIndex++,
      senderUuid,
      index: 0,
      signature,
      plainMessage,
      timestamp: BigInt(Date.now()),
      salt: 0n,
      previousMessages: [],
      filterType: 0,
      type: data.version['>=']('1.21') ? { chatType: 0 } : 0,
      networkName: component('someone')
    })
  }

  function slide (offset) {
    if (offset > tracked.length - WINDOW) throw new Error('acknowledged more than was sent')
    tracked.splice(0, offset)
  }

  function judge (packet, text, signature) {
    slide(packet.offset ?? packet.messageCount)
    const bits = packet.acknowledged.readUIntLE(0, 3)
    const seen = tracked.slice(0, WINDOW).filter((_, at) => bits & (1 << at)).map(signature => ({ signature }))
    onlooker.once('playerChat', ({ verified }) => report({
      text,
      verified,
      seen: seen.length,
      checksum: packet.checksum === undefined ? null : (packet.checksum & 255) === computeChatChecksum(seen)
    }))
    onlooker.emit('player_chat', {
      ...packet,
      senderUuid: client.uuid,
      plainMessage: text === 'tamper with this' ? 'tampered' : text,
      signature,
      index: index++,
      previousMessages: seen,
      networkName: component('someone')
    })
    const chatter = count => {
      while (count--) tell(STRANGER, 'chatter', crypto.randomBytes(256))
    }
    chatter(index === 50 ? 150 : index % 3)
    tell(client.uuid, text, signature)
    chatter(index % 2) // these cross the player's next message on the wire
  }

  client.on('chat_session_update', ({ sessionUUID, publicKey }) => {
    const chatSession = { uuid: sessionUUID, publicKey: { keyBytes: publicKey } }
    onlooker.emit('player_info', { data: [{ uuid: client.uuid, chatSession }] })
  })
  client.on('message_acknowledgement', ({ count }) => {
    slide(count)
    report({ acknowledged: count })
  })
  client.on('chat_message', packet => judge(packet, packet.message, packet.signature))
  for (const name of ['chat_command', 'chat_command_signed']) {
    client.on(name, packet => {
      judge(packet, packet.command.slice('me '.length), packet.argumentSignatures[0].signature)
      client.write('system_chat', { content: component('done'), isActionBar: false })
    })
  }

  const node = (type, children, extraNodeData) =>
    ({ flags: { command_node_type: type, has_command: 0, has_redirect_node: 0, has_custom_suggestions: 0 }, children, extraNodeData })
  client.write('login', { ...data.loginPacket, entityId: 1, enforcesSecureChat: true })
  client.write('declare_commands', {
    nodes: [node(0, [1]), node(1, [2], { name: 'me' }), node(2, [], { name: 'action', parser: 'minecraft:message' })],
    rootIndex: 0
  })
}

async function main () {
  const sessions = http.createServer((request, response) => {
    const query = new URL(request.url, 'http://localhost').searchParams
    report({ serverHash: query.get('serverId') })
    response.end(JSON.stringify({ id: playerId, name: query.get('username') }))
  })
  await once(sessions.listen(0, '127.0.0.1'), 'listening')
  const sessionClient = yggdrasil.server
  yggdrasil.server = () => sessionClient({ host: `http://127.0.0.1:${sessions.address().port}` })

  const server = mc.createServer({ host: '127.0.0.1', port: 0, version, 'online-mode': true })
  server.on('playerJoin', host)
  await once(server, 'listening')
  report({ port: server.socketServer.address().port })
  process.stdin.on('end', () => process.exit()).resume()
}

main()
