// The game behind each loader: a stone floor, an inventory with its crafting grid, and the mod.
// Using a geode gives two rubies; a ruby and a stick make a wand; using the wand opens a menu.
const { bytes, varint } = require('./bytes')

const MENUS = [
  'generic_9x1', 'generic_9x2', 'generic_9x3', 'generic_9x4', 'generic_9x5', 'generic_9x6', 'generic_3x3',
  'crafter_3x3', 'anvil', 'beacon', 'blast_furnace', 'brewing_stand', 'crafting', 'enchantment', 'furnace',
  'grindstone', 'hopper', 'lectern', 'loom', 'merchant', 'shulker_box', 'smithing', 'smoker',
  'cartography_table', 'stonecutter'
]
const RESULT = 0
const GRID = [1, 2, 3, 4]
const HOTBAR = 36
const CARRIED = Array.from({ length: 36 }, (_, n) => 9 + n)
const [PICKUP, QUICK_MOVE, SWAP] = [0, 1, 2]
const GOLEM = { entityId: 77, objectUUID: '00000000-0000-0000-0000-00000000004d', x: 3.5, y: 64, z: 0.5 }

// Names in the order of their numbers.
function registriesOf (data) {
  const vanilla = names => names.map(name => `minecraft:${name}`)
  const named = rows => vanilla([...rows].sort((a, b) => a.id - b.id).map(row => row.name))
  return {
    'minecraft:item': [...named(data.itemsArray), 'gems:geode', 'gems:ruby', 'gems:wand'],
    'minecraft:entity_type': [...named(data.entitiesArray), 'gems:golem'],
    'minecraft:menu': [...vanilla(MENUS.filter(name => name !== 'crafter_3x3' || data.version['>=']('1.20.3'))), 'gems:cutter']
  }
}

class World {
  constructor (peer, loader) {
    Object.assign(this, { peer, loader, slots: Array(46).fill(null), cursor: null, hand: 0, stateId: 0, used: [] })
    // Vanilla's last item has the number just before the mod's first.
    this.slots[9] = { name: peer.registries['minecraft:item'].at(-4), count: 3 }
    this.slots[10] = { name: 'gems:geode', count: 1 }
    this.slots[11] = { name: 'minecraft:stick', count: 2 }
  }

  view () {
    const items = {}
    for (const stack of this.slots) if (stack) items[stack.name] = (items[stack.name] ?? 0) + stack.count
    return { items, held: this.slots[HOTBAR + this.hand]?.name, used: this.used }
  }

  number (registry, name) { return this.peer.registries[`minecraft:${registry}`].indexOf(name) }

  slot (stack) {
    const empty = { addedComponentCount: 0, removedComponentCount: 0, components: [], removeComponents: [] }
    return { present: !!stack, itemId: stack && this.number('item', stack.name), itemCount: stack?.count ?? 0, ...empty }
  }

  join () {
    const { peer, loader } = this
    peer.send('login', { ...peer.data.loginPacket, entityId: 1, enforcesSecureChat: false })
    loader.join?.(peer, this)
    this.sendRecipe()
    const still = { dx: 0, dy: 0, dz: 0, yaw: 0, pitch: 0 }
    peer.send('position', { x: 0.5, y: 64, z: 0.5, ...still, flags: peer.since('1.20.2') ? {} : 0, teleportId: 1 })
    if (peer.since('1.20.3')) peer.send('game_state_change', { reason: 13, gameMode: 0 })
    for (let x = -2; x <= 2; x++) for (let z = -2; z <= 2; z++) this.sendChunk(x, z)
    this.sendItems()
    peer.send('update_health', { health: 20, food: 20, foodSaturation: 5 })
    const golem = { ...GOLEM, type: this.number('entity_type', 'gems:golem'), pitch: 0, yaw: 0, headPitch: 0 }
    if (loader.spawn) loader.spawn(peer, golem)
    else peer.send('spawn_entity', { ...golem, objectData: 0, velocity: { x: 0, y: 0, z: 0 } })
  }

  sendChunk (x, z) {
    const { peer } = this
    const uniform = value => bytes(0, varint(value), peer.since('1.21.5') ? [] : 0)
    const section = state => bytes(state ? 16 : 0, 0, uniform(state), uniform(0))
    const stone = peer.data.blocksByName.stone.defaultState
    const none = ['blockEntities', 'skyLightMask', 'blockLightMask', 'emptySkyLightMask', 'emptyBlockLightMask', 'skyLight', 'blockLight']
    peer.send('map_chunk', {
      x,
      z,
      heightmaps: peer.since('1.21.5') ? [] : { type: 'compound', name: '', value: {} },
      chunkData: bytes(Array.from({ length: 24 }, (_, n) => section(n < 8 ? stone : 0))),
      ...Object.fromEntries(none.map(name => [name, []]))
    })
  }

  sendRecipe () {
    const { peer } = this
    const [ruby, stick, wand] = ['gems:ruby', 'minecraft:stick', 'gems:wand'].map(name => this.slot({ name, count: 1 }))
    if (!peer.since('1.21.2')) {
      const data = { group: '', category: 3, ingredients: [[ruby], [stick]], result: wand }
      const recipes = [{ type: 'minecraft:crafting_shapeless', recipeId: 'gems:wand', name: 'gems:wand', data }]
      const packet = peer.encode('declare_recipes', { recipes })
      return this.loader.sendSplit ? this.loader.sendSplit(peer, packet) : peer.sendRaw(packet)
    }
    const item = ({ itemId }) => ({ type: 'item', data: itemId })
    const data = { ingredients: [item(ruby), item(stick)], result: { type: 'item_stack', data: wand }, craftingStation: { type: 'empty' } }
    const recipe = { displayId: 0, display: { type: 'crafting_shapeless', data }, group: 0, category: 'crafting_misc' }
    peer.send('recipe_book_add', { entries: [{ recipe, flags: {} }], replace: true })
  }

  sendItems () {
    const laid = GRID.map(n => this.slots[n]?.name).filter(Boolean).sort().join()
    this.slots[RESULT] = laid === 'gems:ruby,minecraft:stick' ? { name: 'gems:wand', count: 1 } : null
    const items = this.slots.map(stack => this.slot(stack))
    this.peer.send('window_items', { windowId: 0, stateId: ++this.stateId, items, carriedItem: this.slot(this.cursor) })
  }

  handle (packet) {
    switch (packet.packet) {
      case 'held_item_slot': this.hand = packet.slotId; break
      case 'client_command': return this.peer.send('statistics', { entries: [] })
      case 'window_click': this.click(packet); return this.sendItems()
      case 'use_item':
        this.use()
        return this.peer.send('acknowledge_player_digging', { sequenceId: packet.sequence })
    }
  }

  use () {
    const name = this.slots[HOTBAR + this.hand]?.name
    this.used.push(name)
    if (name === 'gems:geode') {
      this.slots[HOTBAR + this.hand] = { name: 'gems:ruby', count: 2 }
      this.sendItems()
    } else if (name === 'gems:wand') {
      const menu = { window: 5, name: 'gems:cutter', number: this.number('menu', 'gems:cutter') }
      // A title is a JSON string, and from 1.20.3 an NBT string tag.
      const title = Buffer.from(this.peer.since('1.20.3') ? '\x08\x00\x0aGem Cutter' : '\x15{"text":"Gem Cutter"}')
      this.loader.openMenu(this.peer, { ...menu, title, extra: Buffer.of(1, 2, 3) })
      const items = [null, ...CARRIED.map(n => this.slots[n])].map(stack => this.slot(stack))
      this.peer.send('window_items', { windowId: menu.window, stateId: 1, items, carriedItem: this.slot(null) })
    }
  }

  click ({ slot, mouseButton, mode, windowId }) {
    const { slots } = this
    if (windowId !== 0 || slot < 0) return
    if (slot === RESULT) {
      if (mode !== QUICK_MOVE) throw new Error('only a shift click takes the result here')
      for (; slots[RESULT]; this.sendItems()) {
        this.add(slots[RESULT])
        for (const cell of GRID) slots[cell] = withCount(slots[cell], slots[cell]?.count - 1)
      }
    } else if (mode === SWAP) {
      [slots[slot], slots[HOTBAR + mouseButton]] = [slots[HOTBAR + mouseButton], slots[slot]]
    } else if (mode === QUICK_MOVE) {
      const stack = slots[slot]
      slots[slot] = null
      if (stack) this.add(stack)
    } else if (mode === PICKUP) {
      [slots[slot], this.cursor] = pickUp(slots[slot], this.cursor, mouseButton === 1)
    }
  }

  add ({ name, count }) {
    const at = CARRIED.find(n => this.slots[n]?.name === name) ?? CARRIED.find(n => !this.slots[n])
    this.slots[at] = { name, count: count + (this.slots[at]?.count ?? 0) }
  }
}

const withCount = (stack, count) => stack && count > 0 ? { ...stack, count } : null

function pickUp (there, cursor, isRight) {
  if (there && !cursor) {
    const lifted = isRight ? Math.ceil(there.count / 2) : there.count
    return [withCount(there, there.count - lifted), withCount(there, lifted)]
  }
  if (!cursor || (there && there.name !== cursor.name)) return [cursor, there]
  const put = isRight ? 1 : cursor.count
  return [withCount(cursor, (there?.count ?? 0) + put), withCount(cursor, cursor.count - put)]
}

module.exports = { World, registriesOf }
