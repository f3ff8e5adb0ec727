import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.kyori.adventure.bossbar.BossBar;
import net.kyori.adventure.sound.Sound;
import net.kyori.adventure.text.Component;
import net.kyori.adventure.text.format.NamedTextColor;
import net.kyori.adventure.title.Title;
import net.minestom.server.MinecraftServer;
import net.minestom.server.advancements.FrameType;
import net.minestom.server.advancements.Notification;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.EntityType;
import net.minestom.server.entity.Metadata;
import net.minestom.server.entity.MetadataDef;
import net.minestom.server.entity.attribute.Attribute;
import net.minestom.server.item.Material;
import net.minestom.server.network.packet.server.play.EntityMetaDataPacket;
import net.minestom.server.network.packet.server.play.ParticlePacket;
import net.minestom.server.particle.Particle;
import net.minestom.server.potion.Potion;
import net.minestom.server.potion.PotionEffect;
import net.minestom.server.scoreboard.Sidebar;
import net.minestom.server.sound.SoundEvent;

/** Shows the player one of everything, and answers with what it showed. */
final class Parade {
    private final Level level;
    private final Guest guest;

    Parade(Level level, Guest guest) {
        this.level = level;
        this.guest = guest;
    }

    /** Every kind, with every entry of its metadata. Nobody else sees them. */
    List<Object> entities() {
        var shown = new ArrayList<Object>();
        for (var type : EntityType.values()) {
            var entity = new Entity(type);
            var at = new Pos(type.id() % 16 + 0.25, 80, type.id() / 16 - 0.5);
            entity.setAutoViewable(false);
            entity.setNoGravity(true);
            entity.setInstance(level.instance, at).join();
            entity.addViewer(guest.player);
            var entries = new HashMap<Integer, Metadata.Entry<?>>();
            var indices = new HashMap<String, Integer>();
            for (var field : definitionOf(entity.getEntityMeta().getClass()).getFields()) {
                if (constant(field) instanceof MetadataDef.Entry.Index<?> entry) {
                    entries.put(entry.index(), atItsDefault(entry));
                    indices.put(field.getName(), entry.index());
                }
            }
            guest.player.sendPacket(new EntityMetaDataPacket(entity.getEntityId(), entries));
            shown.add(Map.of(
                    "id", entity.getEntityId(),
                    "name", type.key().value(),
                    "position", List.of(at.x(), at.y(), at.z()),
                    "size", List.of(type.width(), type.height()),
                    "metadata", indices));
        }
        return shown;
    }

    /** PigMeta is defined by MetadataDef.Pig, and a kind that adds nothing by its parent. */
    private static Class<?> definitionOf(Class<?> meta) {
        if (meta == null) return MetadataDef.class;
        for (var definition : MetadataDef.class.getDeclaredClasses()) {
            if (meta.getSimpleName().equals(definition.getSimpleName() + "Meta")) return definition;
        }
        return definitionOf(meta.getSuperclass());
    }

    private static Object constant(Field field) {
        try {
            return field.get(null);
        } catch (IllegalAccessException error) {
            throw new IllegalStateException(error);
        }
    }

    private static <T> Metadata.Entry<T> atItsDefault(MetadataDef.Entry.Index<T> entry) {
        return entry.function().apply(entry.defaultValue());
    }

    /** Each in a packet of its own, then all as the swirls around the player. */
    List<String> particles() {
        var player = guest.player;
        var all = List.copyOf(Particle.values());
        for (var particle : all) {
            player.sendPacket(new ParticlePacket(particle, player.getPosition(), Vec.ONE, 1, 3));
        }
        int index = MetadataDef.LivingEntity.POTION_EFFECT_PARTICLES.index();
        player.sendPacket(new EntityMetaDataPacket(
                player.getEntityId(), Map.of(index, Metadata.ParticleList(all))));
        return all.stream().map(particle -> particle.key().value()).toList();
    }

    /** Every effect and attribute, each at a level of its own. */
    Map<String, Object> conditions() {
        var effects = new HashMap<String, Integer>();
        for (var effect : PotionEffect.values()) {
            guest.player.addEffect(new Potion(effect, effect.id(), 600));
            effects.put(effect.key().value(), effect.id() + 1);
        }
        var attributes = new HashMap<String, Double>();
        for (var attribute : Attribute.values()) {
            if (!attribute.isSynced()) continue;
            double base = attribute.defaultValue() + (attribute.id() + 1) / 4096.0;
            guest.player.getAttribute(attribute).setBaseValue(base);
            attributes.put(attribute.key().value(), base);
        }
        return Map.of("effects", effects, "attributes", attributes);
    }

    /** What lobbies send and a bot has no use for. The last thing is a line of chat. */
    void decorate() {
        var player = guest.player;
        var text = Component.text("Lobby", NamedTextColor.GOLD);
        var team = MinecraftServer.getTeamManager().createBuilder("red").prefix(text).build();
        team.addMember(player.getUsername());
        team.updateSuffix(text);
        team.removeMember(player.getUsername());
        MinecraftServer.getTeamManager().deleteTeam(team);
        var sidebar = new Sidebar(text);
        var format = Sidebar.NumberFormat.blank();
        sidebar.createLine(new Sidebar.ScoreboardLine("line", text, 1, format));
        sidebar.addViewer(player);
        sidebar.removeViewer(player);
        player.showBossBar(BossBar.bossBar(text, 1, BossBar.Color.RED, BossBar.Overlay.PROGRESS));
        player.showTitle(Title.title(text, text));
        player.sendActionBar(text);
        player.sendPlayerListHeaderAndFooter(text, text);
        player.setDisplayName(text);
        player.sendNotification(new Notification(text, FrameType.GOAL, Material.DIAMOND));
        player.playSound(Sound.sound(SoundEvent.BLOCK_BELL_USE, Sound.Source.MASTER, 1, 1));
        player.stopSound(Sound.sound(SoundEvent.BLOCK_BELL_USE, Sound.Source.MASTER, 1, 1));
        player.swingMainHand();
        player.lookAt(player.getPosition().add(1, 0, 1));
        level.instance.setWorldBorder(level.instance.getWorldBorder().withDiameter(9000), 2);
        player.sendMessage(Component.translatable("multiplayer.player.joined", text));
    }
}
