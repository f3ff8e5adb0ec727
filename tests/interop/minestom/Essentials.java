import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import net.kyori.adventure.text.Component;
import net.kyori.adventure.text.event.ClickEvent;
import net.minestom.server.MinecraftServer;
import net.minestom.server.command.builder.Command;
import net.minestom.server.command.builder.arguments.ArgumentType;
import net.minestom.server.entity.Player;
import net.minestom.server.event.player.PlayerChatEvent;
import net.minestom.server.tag.Tag;

/**
 * Chat with ranks, /msg, /nick and /tpa, in the formats of EssentialsX. All of it is sent as system
 * lines. Everyone has the same rank, and any nickname may be taken, even another player's name.
 * With `hovers`, a name shows its player when pointed at, as in Minestom's own chat format.
 */
final class Essentials {
    private static final Tag<String> NICKNAME = Tag.String("nickname");

    volatile boolean hovers;
    private final Notes notes;
    private final Map<Player, Player> teleportRequests = new ConcurrentHashMap<>();

    Essentials(Notes notes) {
        this.notes = notes;
        MinecraftServer.getGlobalEventHandler().addListener(PlayerChatEvent.class, event -> {
            notes.add("chat", List.of(event.getPlayer().getUsername(), event.getRawMessage()));
            event.setFormattedMessage(line("", event.getPlayer(), "&7: ", event.getRawMessage()));
        });
        command(this::whisper, "msg", "tell", "w");
        command(this::nick, "nick");
        command(this::askToTeleport, "tpa");
        command(this::acceptTeleport, "tpaccept");
        command((player, _) -> teleportRequests.remove(player), "tpdeny");
    }

    private static void command(BiConsumer<Player, String[]> run, String name, String... aliases) {
        var command = new Command(name, aliases);
        var words = ArgumentType.StringArray("words");
        command.setDefaultExecutor((sender, _) -> run.accept((Player) sender, new String[] {""}));
        command.addSyntax(
                (sender, context) -> run.accept((Player) sender, context.get(words)), words);
        MinecraftServer.getCommandManager().register(command);
    }

    private static String shown(Player player) {
        var nickname = player.getTag(NICKNAME);
        return "&8[&aMember&8] &f" + (nickname == null ? player.getUsername() : "~" + nickname);
    }

    private Component line(String before, Player player, String after, String typed) {
        var name = Legacy.text(shown(player)).hoverEvent(hovers ? player : null);
        return Component.textOfChildren(
                Legacy.text(before), name, Legacy.text(after), Component.text(typed));
    }

    /** Null, and the asker is told, if nobody online has the name. */
    private static Player find(Player asker, String name) {
        var found = MinecraftServer.getConnectionManager().getOnlinePlayerByUsername(name);
        if (found == null) asker.sendMessage(Legacy.text("&cError: &4Player not found."));
        return found;
    }

    private void whisper(Player from, String[] words) {
        var to = find(from, words[0]);
        if (to == null) return;
        var text = String.join(" ", List.of(words).subList(1, words.length));
        notes.add("whisper", List.of(from.getUsername(), to.getUsername(), text));
        from.sendMessage(line("&6[&cme &6-> ", to, "&6] ", text));
        to.sendMessage(line("&6[", from, " &6-> &cme&6] ", text));
    }

    private void nick(Player player, String[] words) {
        if (!words[0].matches("\\w{1,16}")) {
            player.sendMessage(Legacy.text("&cError: &4Nicknames must be alphanumeric."));
            return;
        }
        player.setTag(NICKNAME, words[0].equals("off") ? null : words[0]);
        player.setDisplayName(Legacy.text(shown(player)));
        notes.add("nick", List.of(player.getUsername(), words[0]));
        player.sendMessage(Legacy.text("&6Your nickname is now " + shown(player) + "&6."));
    }

    private void askToTeleport(Player from, String[] words) {
        var to = find(from, words[0]);
        if (to == null) return;
        teleportRequests.put(to, from);
        to.sendMessage(line("", from, " &6has requested to teleport to you.", ""));
        to.sendMessage(Component.textOfChildren(
                Legacy.text("&a&l[Accept]").clickEvent(ClickEvent.runCommand("/tpaccept")),
                Component.space(),
                Legacy.text("&c&l[Deny]").clickEvent(ClickEvent.runCommand("/tpdeny"))));
    }

    private void acceptTeleport(Player to, String[] words) {
        var from = teleportRequests.remove(to);
        if (from == null) {
            to.sendMessage(Legacy.text("&cError: &4You do not have a pending request."));
            return;
        }
        to.sendMessage(Legacy.text("&6Teleport request accepted."));
        notes.add("teleport", List.of(from.getUsername(), to.getUsername()));
        if (from.getInstance() == to.getInstance()) from.teleport(to.getPosition());
        else from.setInstance(to.getInstance(), to.getPosition());
    }
}
