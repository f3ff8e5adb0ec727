import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.minestom.server.Auth;
import net.minestom.server.MinecraftServer;
import net.minestom.server.component.DataComponents;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.GameMode;
import net.minestom.server.entity.Player;
import net.minestom.server.event.item.ItemDropEvent;
import net.minestom.server.event.player.AsyncPlayerConfigurationEvent;
import net.minestom.server.event.player.PlayerUseItemEvent;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.block.Block;
import net.minestom.server.inventory.InventoryType;
import net.minestom.server.inventory.TransactionOption;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import net.minestom.server.tag.Tag;

/**
 * A minigame network in one process: a login, a hub with a game selector, and a game with a shop.
 * It is written as such servers are, for the game's own client, and notes what its players did.
 */
public final class Lobby {
    private static final Pos SPAWN = new Pos(0.5, 64, 0.5);
    private static final Pos ARENA = new Pos(8.5, 41, 8.5, 90, 0);
    private static final Tag<String> WORLD = Tag.String("world");
    private static final Tag<Boolean> SELECTOR = Tag.Boolean("selector");

    private final ItemStack compass = Menu.icon(Material.COMPASS,
            "&aGame Menu &7(Right Click)", "&7Pick a game to play!").withTag(SELECTOR, true);
    private final Instance hub = world("hub", SPAWN, Block.QUARTZ_BLOCK);
    private final Instance game = world("gem_rush", ARENA, Block.GRASS_BLOCK);
    private final Hud hud = new Hud();

    private Lobby(Notes notes) {
        new Logins(notes, this::welcome);
        Scenery.armourStands(hub, SPAWN.add(0, 2, 5),
                "&6&lEXAMPLE NETWORK", "&7Use your compass to play");
        Scenery.sign(hub, SPAWN.add(2, 0, 2), "&lHub", "No begging", "for ranks", "");
        Scenery.sign(game, ARENA.add(-3, 0, 2), "&4&lRULES", "1. No teaming", "2. No camping", "");
        Scenery.textDisplays(game, ARENA.add(-4, 3, -2),
                "&b&lHow to play", "&fMine &a20 gems &fto win\n&cLava ends your run");
        new Scenery.Npc(game, ARENA.add(0, 0, 7), this::shop, "&b&lITEM SHOP", "&e&lRIGHT CLICK");

        var events = MinecraftServer.getGlobalEventHandler();
        events.addListener(AsyncPlayerConfigurationEvent.class, event -> {
            event.setSpawningInstance(hub);
            event.getPlayer().setRespawnPoint(SPAWN);
            event.getPlayer().setGameMode(GameMode.ADVENTURE);
        });
        events.addListener(ItemDropEvent.class, event -> event.setCancelled(true));
        events.addListener(PlayerUseItemEvent.class, event -> {
            if (event.getItemStack().hasTag(SELECTOR)) firstPage(event.getPlayer());
        });
        Menu.listen(notes);
    }

    private static Instance world(String name, Pos spawn, Block floor) {
        var instance = MinecraftServer.getInstanceManager().createInstanceContainer();
        instance.setTag(WORLD, name);
        instance.setGenerator(unit ->
                unit.modifier().fillHeight(spawn.blockY() - 2, spawn.blockY(), floor));
        return instance;
    }

    private void welcome(Player player) {
        player.getInventory().setItemStack(4, compass);
        hud.show(player);
    }

    private void firstPage(Player player) {
        new Menu(InventoryType.CHEST_3_ROW, "&8Game Menu (1/2)")
                .button(11, Menu.icon(Material.RED_BED, "&aBed Wars", "&7Protect your bed.", "",
                        "&cDown for maintenance"), this::closed)
                .button(15, Menu.icon(Material.ENDER_EYE, "&aSky Wars", "&7Fight on islands.", "",
                        "&cDown for maintenance"), this::closed)
                .button(22, Menu.icon(Material.BARRIER, "&cClose"), Player::closeInventory)
                .button(26, Menu.icon(Material.ARROW, "&eNext Page"), this::secondPage)
                .open(player);
    }

    private void secondPage(Player player) {
        new Menu(InventoryType.CHEST_3_ROW, "&8Game Menu (2/2)")
                .button(11, Menu.icon(Material.EMERALD_ORE, "&aGem Rush Doubles",
                        "&cDown for maintenance"), this::closed)
                .button(15, Menu.icon(Material.EMERALD, "&a&lGem Rush", "&7Race for the gems.", "",
                        "&e▶ Click to play!"), this::play)
                .button(18, Menu.icon(Material.ARROW, "&ePrevious Page"), this::firstPage)
                .open(player);
    }

    private void closed(Player player) {
        player.sendMessage(Legacy.text("&cThat game is down for maintenance."));
    }

    private void play(Player player) {
        player.closeInventory();
        player.sendMessage(Legacy.text("&7Sending you to &agem-rush-1&7..."));
        player.setInstance(game, ARENA).thenRun(() -> {
            player.getInventory().clear();
            player.getInventory().addItemStack(ItemStack.of(Material.EMERALD, 10));
            hud.enterGame(player);
        });
    }

    private void shop(Player player) {
        var pick = Menu.icon(Material.IRON_PICKAXE, "&bGem Cutter", "&7Cuts gems twice as fast.");
        var boots = Menu.icon(Material.GOLDEN_BOOTS, "&6Swift Boots", "&7Run faster.");
        new Menu(InventoryType.CHEST_1_ROW, "&8Item Shop")
                .button(3, priced(pick, 6), buyer -> sell(buyer, pick, 6))
                .button(5, priced(boots, 8), buyer -> sell(buyer, boots, 8))
                .open(player);
    }

    private static ItemStack priced(ItemStack ware, int price) {
        var lore = new ArrayList<>(ware.get(DataComponents.LORE));
        lore.add(Legacy.text("&7Cost: &2" + price + " Emeralds"));
        return ware.withLore(lore);
    }

    private void sell(Player buyer, ItemStack ware, int price) {
        var inventory = buyer.getInventory();
        var cost = ItemStack.of(Material.EMERALD, price);
        if (!inventory.takeItemStack(cost, TransactionOption.ALL_OR_NOTHING)) {
            buyer.sendMessage(Legacy.text("&cYou don't have enough Emeralds!"));
            return;
        }
        inventory.addItemStack(ware);
        buyer.sendMessage(Legacy.text("&aYou purchased &6" + Menu.label(ware)));
    }

    private static Map<String, Object> describe(String name) {
        var player = MinecraftServer.getConnectionManager().getOnlinePlayerByUsername(name);
        if (player == null || player.getInstance() == null) return null;
        var at = player.getPosition();
        var carried = List.of(player.getInventory().getItemStacks()).stream()
                .filter(stack -> !stack.isAir())
                .map(stack -> List.of(
                        stack.material().key().value(), stack.amount(), Menu.label(stack)));
        return Map.of(
                "world", player.getInstance().getTag(WORLD),
                "position", List.of(at.x(), at.y(), at.z()),
                "carried", carried.toList(),
                "cursor_empty", player.getInventory().getCursorItem().isAir(),
                "in_a_menu", player.getOpenInventory() != null);
    }

    public static void main(String[] arguments) throws IOException {
        var console = new Console();
        var server = MinecraftServer.init(new Auth.Offline());
        new Lobby(console.notes);
        var essentials = new Essentials(console.notes);
        console.action("hovers", request -> essentials.hovers = request.get("on").getAsBoolean());
        console.question("player", request -> describe(request.get("name").getAsString()));
        console.serve(server);
    }
}
