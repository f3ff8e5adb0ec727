// Prints the version and the blocks of a schematic file, as prismarine-schematic reads them.
const fs = require('fs')
const { Schematic } = require('prismarine-schematic')

Schematic.read(fs.readFileSync(process.argv[2])).then(async (schematic) => {
  const blocks = []
  await schematic.forEach((block, at) => {
    blocks.push([[at.x, at.y, at.z], block.name, block.getProperties()])
  })
  console.log(JSON.stringify({ version: schematic.version, blocks }))
})
