// flying-squid has no /fill, /clear, /data or /execute, and its other commands have their own syntax.
// These have vanilla's syntax and keys, act on their sender, and only read and set flying-squid's own
// state: they add no mechanics.
'use strict'

const nbt = require('prismarine-nbt')
const { Vec3 } = require('vec3')

const UNKNOWN = ['command.unknown.command']
const MODES = ['survival', 'creative', 'adventure', 'spectator']

module.exports = function appoint (server, player) {
  const { registry } = server
  const Block = require('prismarine-block')(registry)
  const Item = require('prismarine-item')(registry)
  const { slots } = player.inventory
  const point = words => new Vec3(...words.slice(0, 3).map(Number))

  function parse (state) {
    const [name, ...pairs] = state.split(/[[,\]]/).filter(Boolean)
    return [name, pairs.map(pair => pair.split('='))]
  }

  function matches (id, state) {
    const [name, wanted] = parse(state)
    const block = Block.fromStateId(id, 0)
    return block.name === name && wanted.every(([key, value]) => `${block.getProperties()[key]}` === value)
  }

  function stateId (state) {
    const { name, defaultState, minStateId } = registry.blocksByName[parse(state)[0]]
    const properties = { ...Block.fromStateId(defaultState, 0).getProperties(), ...Object.fromEntries(parse(state)[1]) }
    const whole = `${name}[${Object.entries(properties).map(pair => pair.join('='))}]`
    let id = minStateId
    while (!matches(id, whole)) id++
    return id
  }

  function inventory () {
    const number = slot => slot === 45 ? -106 : slot < 9 ? 108 - slot : slot % 36
    const items = slots.filter(stack => stack && stack.slot > 4)
    return `[${items.map(stack => `{Slot: ${number(stack.slot)}b, id: "${stack.name}", count: ${stack.count}}`).join(', ')}]`
  }

  const entity = word => word === '@s' ? player : Object.values(server.entities).find(each => each.uuid === word)

  const commands = {
    clear (_, only) {
      const found = slots.filter(stack => stack && (!only || stack.name === only))
      const count = found.reduce((sum, stack) => sum + stack.count, 0)
      if (!count) return ['clear.failed.single', '']
      if (only) return ['commands.clear.test.single', count, '']
      for (const stack of found) player.inventory.updateSlot(stack.slot, null)
      return ['commands.clear.success.single', count, '']
    },
    data (_, kind, who, key) {
      if (kind !== 'entity') return UNKNOWN
      const subject = entity(who)
      if (!subject) return ['argument.entity.notfound.entity']
      const value = {
        Pos: `[${subject.position.toArray().map(along => `${along}d`).join(', ')}]`,
        Rotation: `[${subject.yaw * 360 / 256}f, ${subject.pitch * 360 / 256}f]`,
        Health: `${subject.health}f`,
        foodLevel: player.food,
        SelectedItemSlot: player.heldItemSlot,
        Inventory: inventory()
      }[key]
      return value === undefined ? ['arguments.nbtpath.nothing_found', key] : ['commands.data.entity.query', '', value]
    },
    effect (verb, _, name, seconds, amplifier = 0) {
      if (verb === 'clear') {
        for (const [id, effect] of Object.entries(player.effects)) if (effect) player.removeEffect(Number(id))
        return ['commands.effect.clear.everything.success.single', '']
      }
      const { id } = registry.effectsArray.find(each => each.name.toLowerCase() === name.replaceAll('_', ''))
      player.addEffect(id, { amplifier: Number(amplifier), duration: 20 * seconds })
      return ['commands.effect.give.success.single', name, '']
    },
    async execute (_, kind, ...rest) {
      if (kind !== 'block') return UNKNOWN
      const holds = matches(await player.world.getBlockStateId(point(rest)), rest[3])
      return [`commands.execute.conditional.${holds ? 'pass' : 'fail'}`]
    },
    async fill (...words) {
      const [a, b, id, only] = [point(words), point(words.slice(3)), stateId(words[6]), words[8]]
      const [low, high] = [a.min(b), a.max(b)]
      let changed = 0
      for (let y = low.y; y <= high.y; y++) {
        for (let z = low.z; z <= high.z; z++) {
          for (let x = low.x; x <= high.x; x++) {
            const there = await player.world.getBlockStateId(new Vec3(x, y, z))
            if (there === id || (only && !matches(there, only))) continue
            await player.setBlock(new Vec3(x, y, z), id)
            changed++
          }
        }
      }
      return changed ? ['commands.fill.success', changed] : ['commands.fill.failed']
    },
    gamemode (mode) {
      player.setGameMode(MODES.indexOf(mode))
      return ['commands.gamemode.success.self', mode]
    },
    give (_, name, count = 1) {
      const { id, stackSize } = registry.itemsByName[name]
      for (let left = Number(count); left > 0; left -= stackSize) {
        player.inventory.updateSlot(player.inventory.firstEmptyInventorySlot(), new Item(id, Math.min(left, stackSize)))
      }
      return ['commands.give.success.single', count, name, '']
    },
    kill (who) {
      const victim = entity(who)
      if (!victim) return ['argument.entity.notfound.entity']
      if (victim === player) player.updateHealth(0)
      else victim.destroy()
      return ['commands.kill.success.single', '']
    },
    async setblock (...words) {
      await player.setBlock(point(words), stateId(words[3]))
      return ['commands.setblock.success', ...words.slice(0, 3)]
    },
    summon (name, ...words) {
      server.spawnMob(registry.entitiesByName[name].id, player.world, point(words).offset(0.5, 0, 0.5))
      return ['commands.summon.success', name]
    },
    async tp (_, ...words) {
      await player.teleport(point(words))
      return ['commands.teleport.success.location.single', '', ...words.slice(0, 3)]
    },
    xp (verb, _, ...rest) {
      if (verb === 'query') return [`commands.experience.query.${rest[0]}`, '', rest[0] === 'levels' ? player.xpLevel : 0]
      if (rest[1] === 'levels') player.setXpLevel(Number(rest[0]))
      return [`commands.experience.set.${rest[1]}.success.single`, rest[0], '']
    }
  }

  player.handleCommand = async line => {
    const [name, ...words] = line.split(' ')
    const [translate, ...rest] = Object.hasOwn(commands, name) ? await commands[name](...words) : UNKNOWN
    const component = { translate, with: rest.map(each => ({ text: `${each}` })) }
    const parts = component.with.map(({ text }) => ({ text: nbt.string(text) }))
    const content = registry.version['>=']('1.20.3')
      ? nbt.comp({ translate: nbt.string(translate), with: nbt.list(nbt.comp(parts)) })
      : JSON.stringify(component)
    player._client.write('system_chat', { content, isActionBar: false })
  }
  player._client.write('entity_status', { entityId: player.id, entityStatus: 28 })
}
