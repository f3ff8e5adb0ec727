// Reads a JSON list of jobs on stdin and answers each with node-minecraft-protocol's view.
// A job has `version`, `state`, `fromServer`, and either `hex` to parse or `name` and `params`
// to write. The answer has the packet's `name`, `params`, bytes `unread`, and `hex` as it writes it.
const fs = require('fs')
const { createSerializer } = require('minecraft-protocol')

// Its writer steps over some zero bytes without setting them, so give it a zeroed buffer.
function write (proto, packet) {
  const bytes = Buffer.alloc(proto.sizeOf(packet, 'packet'))
  proto.write(packet, bytes, 0, 'packet')
  return bytes
}

function answer ({ version, state, fromServer, hex, name, params }) {
  const { proto } = createSerializer({ version, state, isServer: fromServer })
  const bytes = hex ? Buffer.from(hex, 'hex') : write(proto, { name, params })
  const { data, metadata } = proto.parsePacketBuffer('packet', bytes)
  const written = write(proto, data).toString('hex')
  return { ...data, unread: bytes.length - metadata.size, hex: written }
}

function attempt (job) {
  try {
    return answer(job)
  } catch (error) {
    return { error: String(error) }
  }
}

// Buffers become hex, and longs, which are pairs or bigints depending on their type, numbers.
function plain (key, value) {
  const original = this[key]
  if (Buffer.isBuffer(original)) return original.toString('hex')
  const isLong = typeof original === 'bigint' || typeof original?.valueOf() === 'bigint'
  return isLong ? Number(original.valueOf()) : value
}

process.stdout.write(JSON.stringify(JSON.parse(fs.readFileSync(0, 'utf8')).map(attempt), plain))
