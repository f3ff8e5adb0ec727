import java.util.List;
import java.util.function.Consumer;
import net.minestom.server.MinecraftServer;
import net.minestom.server.command.builder.Command;
import net.minestom.server.command.builder.arguments.ArgumentType;
import net.minestom.server.entity.Player;
import net.minestom.server.event.player.PlayerChatEvent;
import net.minestom.server.event.player.PlayerCommandEvent;
import net.minestom.server.event.player.PlayerMoveEvent;
import net.minestom.server.event.player.PlayerSpawnEvent;
import net.minestom.server.event.trait.CancellableEvent;
import net.minestom.server.event.trait.PlayerEvent;
import net.minestom.server.tag.Tag;

/** As with AuthMe, nobody moves or speaks before /login. Every password is "open-sesame". */
final class Logins {
    private static final Tag<Boolean> LOGGED_IN = Tag.Boolean("logged_in");

    Logins(Notes notes, Consumer<Player> welcome) {
        var events = MinecraftServer.getGlobalEventHandler();
        events.addListener(PlayerSpawnEvent.class, event -> {
            if (!event.isFirstSpawn()) return;
            event.getPlayer().sendMessage(
                    Legacy.text("&cPlease, login with the command: /login <password>"));
        });
        events.addListener(PlayerMoveEvent.class, Logins::hold);
        events.addListener(PlayerChatEvent.class, Logins::hold);
        events.addListener(PlayerCommandEvent.class, event -> {
            if (!event.getCommand().startsWith("login ")) hold(event);
        });

        var login = new Command("login");
        var password = ArgumentType.Word("password");
        login.addSyntax((sender, context) -> {
            var player = (Player) sender;
            boolean right = context.get(password).equals("open-sesame");
            notes.add("login", List.of(player.getUsername(), right));
            if (player.hasTag(LOGGED_IN)) {
                player.sendMessage(Legacy.text("&cYou're already logged in!"));
            } else if (right) {
                player.setTag(LOGGED_IN, true);
                player.sendMessage(Legacy.text("&2Successful login!"));
                welcome.accept(player);
            } else {
                player.kick(Legacy.text("&cWrong password!"));
            }
        }, password);
        MinecraftServer.getCommandManager().register(login);
    }

    private static <E extends PlayerEvent & CancellableEvent> void hold(E event) {
        if (!event.getPlayer().hasTag(LOGGED_IN)) event.setCancelled(true);
    }
}
