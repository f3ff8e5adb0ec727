import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import net.kyori.adventure.text.Component;
import net.kyori.adventure.text.format.TextDecoration;
import net.minestom.server.MinecraftServer;
import net.minestom.server.component.DataComponents;
import net.minestom.server.entity.Player;
import net.minestom.server.event.inventory.InventoryPreClickEvent;
import net.minestom.server.inventory.Inventory;
import net.minestom.server.inventory.InventoryType;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;

/** A chest of buttons among filler panes. Every click in it is cancelled. */
final class Menu extends Inventory {
    private static final ItemStack FILLER = icon(Material.GRAY_STAINED_GLASS_PANE, " ");

    private final Map<Integer, Consumer<Player>> buttons = new HashMap<>();

    Menu(InventoryType type, String title) {
        super(type, Legacy.text(title));
        for (int slot = 0; slot < getSize(); slot++) setItemStack(slot, FILLER);
    }

    Menu button(int slot, ItemStack icon, Consumer<Player> pressed) {
        setItemStack(slot, icon);
        buttons.put(slot, pressed);
        return this;
    }

    void open(Player player) {
        player.openInventory(this);
    }

    static void listen(Notes notes) {
        MinecraftServer.getGlobalEventHandler().addListener(InventoryPreClickEvent.class, event -> {
            var player = event.getPlayer();
            if (player.getOpenInventory() instanceof Menu) event.setCancelled(true);
            if (!(event.getInventory() instanceof Menu menu)) return;
            notes.add("click", List.of(player.getUsername(), label(event.getClickedItem())));
            menu.buttons.getOrDefault(event.getSlot(), _ -> {}).accept(player);
        });
    }

    static ItemStack icon(Material material, String name, String... lore) {
        return ItemStack.builder(material)
                .customName(upright(name))
                .lore(Stream.of(lore).map(Menu::upright).toList())
                .hideExtraTooltip()
                .build();
    }

    static String label(ItemStack stack) {
        return Legacy.plain(stack.get(DataComponents.CUSTOM_NAME, Component.empty()));
    }

    private static Component upright(String coded) {
        return Legacy.text(coded).decoration(TextDecoration.ITALIC, false);
    }
}
