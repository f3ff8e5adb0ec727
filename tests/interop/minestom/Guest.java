import com.google.gson.JsonObject;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import net.kyori.adventure.resource.ResourcePackInfo;
import net.kyori.adventure.resource.ResourcePackRequest;
import net.kyori.adventure.text.Component;
import net.minestom.server.MinecraftServer;
import net.minestom.server.command.builder.Command;
import net.minestom.server.command.builder.arguments.ArgumentType;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.GameMode;
import net.minestom.server.entity.Player;
import net.minestom.server.event.player.AsyncPlayerConfigurationEvent;
import net.minestom.server.event.player.PlayerChatEvent;
import net.minestom.server.event.player.PlayerLoadedEvent;
import net.minestom.server.event.player.PlayerPacketEvent;
import net.minestom.server.listener.preplay.HandshakeListener;
import net.minestom.server.network.ConnectionState;
import net.minestom.server.network.packet.client.handshake.ClientHandshakePacket;
import net.minestom.server.network.packet.client.play.ClientChatSessionUpdatePacket;
import net.minestom.server.network.packet.server.common.TransferPacket;
import net.minestom.server.network.player.PlayerConnection;

/** The player who joined last. Each configuration demands a resource pack and asks for a cookie. */
final class Guest {
    private static final Pos SPAWN = new Pos(0.5, Level.SURFACE, 0.5);
    private static final String COOKIE = "harness:ticket";

    private final Notes notes;
    volatile Player player;

    Guest(Level level, Notes notes) {
        this.notes = notes;
        MinecraftServer.getPacketListenerManager().setListener(
                ConnectionState.HANDSHAKE, ClientHandshakePacket.class, this::greet);
        var events = MinecraftServer.getGlobalEventHandler();
        events.addListener(AsyncPlayerConfigurationEvent.class, event -> {
            event.setSpawningInstance(level.instance);
            configure(event.getPlayer(), event.isFirstConfig());
        });
        events.addListener(PlayerLoadedEvent.class, event ->
                notes.add("loaded", event.getPlayer().getUsername()));
        events.addListener(PlayerChatEvent.class, event ->
                notes.add("chat", event.getRawMessage()));
        events.addListener(PlayerPacketEvent.class, event -> {
            if (event.getPacket() instanceof ClientChatSessionUpdatePacket update) {
                notes.add("chat_key", update.chatSession().publicKey().publicKey().getAlgorithm());
            }
        });
        MinecraftServer.getCommandManager().register(echo());
    }

    private void greet(ClientHandshakePacket packet, PlayerConnection connection) {
        notes.add("handshake", packet.intent());
        try {
            HandshakeListener.listener(packet, connection);
        } catch (UnsupportedOperationException sendsTransfersButTakesNone) {
            var login = new ClientHandshakePacket(packet.protocolVersion(), packet.serverAddress(),
                    packet.serverPort(), ClientHandshakePacket.Intent.LOGIN);
            HandshakeListener.listener(login, connection);
        }
    }

    private void configure(Player joining, boolean first) {
        player = joining;
        player.setRespawnPoint(SPAWN);
        byte[] cookie = player.getPlayerConnection().fetchCookie(COOKIE).join();
        String text = cookie == null ? "" : new String(cookie, StandardCharsets.UTF_8);
        notes.add("configuration", Map.of("first", first, "cookie", text));
        offerPack("configuration_pack");
    }

    private Command echo() {
        var command = new Command("echo");
        var times = ArgumentType.Integer("times").between(1, 9);
        var word = ArgumentType.Word("word");
        command.addSyntax((sender, context) -> {
            notes.add("command", context.getInput());
            sender.sendMessage(Component.text(context.get(word).repeat(context.get(times))));
        }, times, word);
        return command;
    }

    /** Null while nobody is in the world. */
    Map<String, Object> describe() {
        var online = MinecraftServer.getConnectionManager().getOnlinePlayers();
        if (!online.contains(player)) return null;
        var at = player.getPosition();
        return Map.of(
                "name", player.getUsername(),
                "uuid", player.getUuid(),
                "position", List.of(at.x(), at.y(), at.z()),
                "view_distance", player.getSettings().viewDistance(),
                "held", Chest.describe(player.getItemInMainHand()),
                "helmet", Chest.describe(player.getHelmet()));
    }

    void teleport(JsonObject request) {
        player.teleport(Level.point(request, "to").asPos());
    }

    void setGameMode(JsonObject request) {
        player.setGameMode(GameMode.valueOf(request.get("mode").getAsString()));
    }

    void offerPack() {
        offerPack("play_pack");
    }

    /** The callback runs only for answers that carry this pack's id. */
    private void offerPack(String kind) {
        var address = URI.create("http://127.0.0.1:" + MinecraftServer.getServer().getPort());
        var pack = ResourcePackInfo.resourcePackInfo(UUID.randomUUID(), address, "ab".repeat(20));
        player.sendResourcePacks(ResourcePackRequest.resourcePackRequest()
                .packs(pack)
                .required(true)
                .prompt(Component.text("Please"))
                .callback((_, status, _) -> notes.add(kind, status))
                .build());
    }

    void reconfigure() {
        player.startConfigurationPhase();
    }

    void transfer(JsonObject request) {
        byte[] cookie = request.get("cookie").getAsString().getBytes(StandardCharsets.UTF_8);
        player.getPlayerConnection().storeCookie(COOKIE, cookie);
        player.sendPacket(new TransferPacket("127.0.0.1", MinecraftServer.getServer().getPort()));
    }
}
