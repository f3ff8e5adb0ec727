"""Actions that need no station and no plan. Each is an async function of a `Body`."""
