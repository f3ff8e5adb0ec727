// The game's primitive encodings, for payloads that node-minecraft-protocol does not describe.
const bytes = (...parts) => Buffer.concat(parts.flat(Infinity).map(p => Buffer.isBuffer(p) ? p : Buffer.of(+p)))

function varint (value) {
  const out = []
  for (value >>>= 0; value > 127; value >>>= 7) out.push(value & 127 | 128)
  return Buffer.of(...out, value)
}

const sized = data => bytes(varint(data.length), data)
const string = text => sized(Buffer.from(text))
const list = (items, write) => bytes(varint(items.length), items.map(write))

function slices (data, size) {
  return Array.from({ length: Math.ceil(data.length / size) }, (_, n) => data.subarray(n * size, (n + 1) * size))
}

class Reader {
  constructor (data) {
    this.data = data
  }

  take (size) {
    if (size > this.data.length) throw new Error('the payload ends early')
    const taken = this.data.subarray(0, size)
    this.data = this.data.subarray(size)
    return taken
  }

  byte () { return this.take(1)[0] }
  string () { return this.take(this.varint()).toString() }
  list (read) { return Array.from({ length: this.varint() }, read) }

  varint () {
    const byte = this.byte()
    return byte < 128 ? byte : (byte & 127) + 128 * this.varint()
  }

  end () {
    if (this.data.length) throw new Error(`the payload has ${this.data.length} bytes extra`)
  }
}

module.exports = { bytes, varint, sized, string, list, slices, Reader }
