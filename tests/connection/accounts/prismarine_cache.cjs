// Reads a token cache with prismarine-auth, then has it write tokens of its own there.
// usage: prismarine_cache.cjs INTEROP_DIR CACHE_DIR LOGIN REFRESH_TOKEN
const [interop, folder, login, refreshToken] = process.argv.slice(2)
globalThis.fetch = () => { throw new Error('the cache should have been enough') }
const { Authflow, Titles } = require(require.resolve('prismarine-auth', { paths: [interop] }))

async function main () {
  const options = { flow: 'live', authTitle: Titles.MinecraftNintendoSwitch, deviceType: 'Nintendo' }
  const flow = new Authflow(login, folder, options)
  const seen = {
    minecraft: (await flow.getMinecraftJavaToken()).token,
    microsoft: await flow.getMsaToken(),
    refresh: (await flow.msa.getRefreshToken()).token
  }
  await flow.msa.updateCache({ access_token: 'x', refresh_token: refreshToken, expires_in: 1 })
  await flow.mca.setCachedAccessToken({ access_token: 'x', expires_in: 1 })
  console.log(JSON.stringify(seen))
}
main()
