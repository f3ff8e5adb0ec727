import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import net.kyori.adventure.text.Component;
import net.minestom.server.MinecraftServer;
import net.minestom.server.component.DataComponents;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.EntityType;
import net.minestom.server.entity.EquipmentSlot;
import net.minestom.server.entity.GameMode;
import net.minestom.server.entity.LivingEntity;
import net.minestom.server.entity.Player;
import net.minestom.server.event.player.PlayerCommandEvent;
import net.minestom.server.event.player.PlayerSpawnEvent;
import net.minestom.server.instance.block.Block;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import net.minestom.server.item.component.EnchantmentList;
import net.minestom.server.potion.Potion;
import net.minestom.server.potion.PotionEffect;
import net.minestom.server.registry.RegistryKey;

/**
 * Minestom has no commands. These have vanilla's syntax and keys, act on their sender, and only
 * read and set Minestom's own state: they add no mechanics.
 */
final class Operators {
    private static final String UNKNOWN = "command.unknown.command";

    private final Player player;
    private final String[] words;

    private Operators(Player player, String line) {
        this.player = player;
        this.words = line.split(" ");
    }

    /** Everyone who joins from now on. */
    static void appoint() {
        var events = MinecraftServer.getGlobalEventHandler();
        events.addListener(PlayerSpawnEvent.class, event -> event.getPlayer().setPermissionLevel(4));
        events.addListener(PlayerCommandEvent.class, event -> {
            event.setCancelled(true);
            var player = event.getPlayer();
            player.scheduleNextTick(
                    _ -> player.sendMessage(new Operators(player, event.getCommand()).run()));
        });
    }

    private Component run() {
        return switch (words[0]) {
            case "clear" -> clear();
            case "data" -> words[2].equals("entity") ? data() : says(UNKNOWN);
            case "effect" -> effect();
            case "enchant" -> enchant();
            case "execute" -> words[2].equals("block")
                    ? says("commands.execute.conditional."
                            + (holds(point(3), words[6]) ? "pass" : "fail"))
                    : says(UNKNOWN);
            case "fill" -> fill(point(1), point(4), words[7], words.length > 9 ? words[9] : null);
            case "gamemode" -> {
                player.setGameMode(GameMode.valueOf(words[1].toUpperCase(Locale.ROOT)));
                yield says("commands.gamemode.success.self", words[1]);
            }
            case "give" -> give();
            case "kill" -> kill();
            case "setblock" -> {
                player.getInstance().setBlock(point(1), Block.fromState(words[4]));
                yield says("commands.setblock.success", words[1], words[2], words[3]);
            }
            case "summon" -> {
                var mob = new LivingEntity(EntityType.fromKey(words[1]));
                mob.heal();
                mob.setInstance(player.getInstance(), point(2).add(0.5, 0, 0.5));
                yield says("commands.summon.success", words[1]);
            }
            case "tp" -> {
                var to = point(2);
                player.teleport(new Pos(to, (float) number(5), (float) number(6)));
                yield says("commands.teleport.success.location.single", "", to.x(), to.y(), to.z());
            }
            case "xp" -> experience();
            default -> says(UNKNOWN);
        };
    }

    private Component clear() {
        var only = words.length > 2 ? Material.fromKey(words[2]) : null;
        int found = Arrays.stream(player.getInventory().getItemStacks())
                .filter(stack -> !stack.isAir() && (only == null || stack.material() == only))
                .mapToInt(ItemStack::amount)
                .sum();
        if (found == 0) return says("clear.failed.single", "");
        if (only != null) return says("commands.clear.test.single", found, "");
        player.getInventory().clear();
        return says("commands.clear.success.single", found, "");
    }

    private Component data() {
        if (!(entity(words[3]) instanceof LivingEntity entity)) {
            return says("argument.entity.notfound.entity");
        }
        var at = entity.getPosition();
        String value = switch (words[4]) {
            case "Pos" -> "[%sd, %sd, %sd]".formatted(at.x(), at.y(), at.z());
            case "Rotation" -> "[%sf, %sf]".formatted(at.yaw(), at.pitch());
            case "Health" -> entity.getHealth() + "f";
            case "foodLevel" -> "" + player.getFood();
            case "SelectedItemSlot" -> "" + player.getHeldSlot();
            case "Inventory" -> inventory();
            default -> null;
        };
        if (value == null) return says("arguments.nbtpath.nothing_found", words[4]);
        return says("commands.data.entity.query", "", value);
    }

    private String inventory() {
        var items = new ArrayList<String>();
        for (int slot = 0; slot < 36; slot++) add(items, slot, player.getInventory().getItemStack(slot));
        var armour = List.of(EquipmentSlot.BOOTS, EquipmentSlot.LEGGINGS,
                EquipmentSlot.CHESTPLATE, EquipmentSlot.HELMET);
        for (var slot : armour) add(items, 100 + armour.indexOf(slot), player.getEquipment(slot));
        add(items, -106, player.getItemInOffHand());
        return items.toString();
    }

    private static void add(List<String> items, int slot, ItemStack stack) {
        if (stack.isAir()) return;
        items.add("{Slot: %sb, id: \"%s\", count: %s}"
                .formatted(slot, stack.material().key(), stack.amount()));
    }

    private Component effect() {
        if (words[1].equals("clear")) {
            player.clearEffects();
            return says("commands.effect.clear.everything.success.single", "");
        }
        int amplifier = words.length > 5 ? (int) number(5) : 0;
        player.addEffect(new Potion(PotionEffect.fromKey(words[3]), amplifier, 20 * (int) number(4)));
        return says("commands.effect.give.success.single", words[3], "");
    }

    private Component enchant() {
        var list = new EnchantmentList(RegistryKey.unsafeOf(words[2]), (int) number(3));
        player.setItemInMainHand(player.getItemInMainHand().with(DataComponents.ENCHANTMENTS, list));
        return says("commands.enchant.success.single", words[2], "");
    }

    private Component experience() {
        boolean levels = words[words.length - 1].equals("levels");
        if (words[1].equals("query")) {
            return says("commands.experience.query." + words[3], "", levels ? player.getLevel() : 0);
        }
        if (levels) player.setLevel((int) number(3));
        return says("commands.experience.set." + words[4] + ".success.single", words[3], "");
    }

    private Component fill(Vec low, Vec high, String state, String only) {
        var block = Block.fromState(state);
        int changed = 0;
        for (var cell : Level.cells(low.min(high), low.max(high))) {
            if (only != null && !holds(cell, only)) continue;
            if (player.getInstance().getBlock(cell).stateId() == block.stateId()) continue;
            player.getInstance().setBlock(cell, block);
            changed++;
        }
        return changed == 0 ? says("commands.fill.failed") : says("commands.fill.success", changed);
    }

    private Component give() {
        var material = Material.fromKey(words[2]);
        int count = words.length > 3 ? (int) number(3) : 1;
        for (int left = count; left > 0; left -= material.maxStackSize()) {
            player.getInventory().addItemStack(
                    ItemStack.of(material, Math.min(left, material.maxStackSize())));
        }
        return says("commands.give.success.single", count, words[2], "");
    }

    private Component kill() {
        var entity = entity(words[1]);
        if (entity == null) return says("argument.entity.notfound.entity");
        if (entity == player) player.kill();
        else entity.remove();
        return says("commands.kill.success.single", "");
    }

    private boolean holds(Vec cell, String state) {
        var there = player.getInstance().getBlock(cell);
        var parts = state.split("[\\[,\\]]");
        return there.key().value().equals(parts[0]) && Arrays.stream(parts).skip(1)
                .map(pair -> pair.split("="))
                .allMatch(pair -> pair[1].equals(there.getProperty(pair[0])));
    }

    private Entity entity(String word) {
        return word.equals("@s") ? player : player.getInstance().getEntityByUuid(UUID.fromString(word));
    }

    private Vec point(int first) {
        return new Vec(number(first), number(first + 1), number(first + 2));
    }

    private double number(int index) {
        return Double.parseDouble(words[index]);
    }

    private static Component says(String key, Object... arguments) {
        return Component.translatable(
                key, Arrays.stream(arguments).map(each -> Component.text("" + each)).toList());
    }
}
