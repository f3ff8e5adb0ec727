import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import net.kyori.adventure.nbt.BinaryTag;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import net.minestom.server.MinecraftServer;
import net.minestom.server.codec.Codec;
import net.minestom.server.codec.Transcoder;
import net.minestom.server.component.DataComponents;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.EntityType;
import net.minestom.server.entity.GameMode;
import net.minestom.server.entity.Player;
import net.minestom.server.entity.PlayerHand;
import net.minestom.server.entity.metadata.display.AbstractDisplayMeta.BillboardConstraints;
import net.minestom.server.entity.metadata.display.TextDisplayMeta;
import net.minestom.server.entity.metadata.other.ArmorStandMeta;
import net.minestom.server.event.player.PlayerEntityInteractEvent;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.block.Block;
import net.minestom.server.network.packet.server.play.PlayerInfoRemovePacket;
import net.minestom.server.network.packet.server.play.PlayerInfoUpdatePacket;
import net.minestom.server.network.packet.server.play.TeamsPacket.NameTagVisibility;

/** Signs, holograms and NPCs. A hologram's lines are given from the top. */
final class Scenery {
    private static final double LINE = 0.3;

    static void sign(Instance instance, Pos at, String... lines) {
        List<BinaryTag> messages = Stream.of(lines)
                .map(Legacy::text)
                .map(line -> Codec.COMPONENT.encode(Transcoder.NBT, line).orElseThrow())
                .toList();
        var list = ListBinaryTag.heterogeneousListBinaryTag().add(messages).build();
        var front = CompoundBinaryTag.builder().put("messages", list.wrapHeterogeneity()).build();
        var nbt = CompoundBinaryTag.builder().put("front_text", front).putBoolean("is_waxed", true);
        instance.setBlock(at, Block.OAK_SIGN.withNbt(nbt.build()));
    }

    static void textDisplays(Instance instance, Pos top, String... paragraphs) {
        var at = top;
        for (var paragraph : paragraphs) {
            at = at.sub(0, LINE * paragraph.lines().count(), 0); // text grows upwards
            var display = new Entity(EntityType.TEXT_DISPLAY);
            display.editEntityMeta(TextDisplayMeta.class, meta -> {
                meta.setText(Legacy.text(paragraph));
                meta.setBillboardRenderConstraints(BillboardConstraints.CENTER);
            });
            display.setNoGravity(true);
            display.setInstance(instance, at);
        }
    }

    static void armourStands(Instance instance, Pos bottom, String... lines) {
        for (int i = 0; i < lines.length; i++) {
            var stand = new Entity(EntityType.ARMOR_STAND);
            stand.editEntityMeta(ArmorStandMeta.class, meta -> meta.setMarker(true));
            stand.set(DataComponents.CUSTOM_NAME, Legacy.text(lines[i]));
            stand.setCustomNameVisible(true);
            stand.setInvisible(true);
            stand.setNoGravity(true);
            stand.setInstance(instance, bottom.add(0, LINE * (lines.length - 1 - i), 0));
        }
    }

    /** A player entity with an unlisted profile, whose own name tag a team hides. */
    static final class Npc extends Entity {
        private final String profile = getUuid().toString().substring(0, 8);

        Npc(Instance instance, Pos at, Consumer<Player> clicked, String... hologram) {
            super(EntityType.PLAYER, UUID.randomUUID());
            MinecraftServer.getTeamManager().createBuilder("npc-" + profile)
                    .nameTagVisibility(NameTagVisibility.NEVER).build().addMember(profile);
            setNoGravity(true);
            setInstance(instance, at);
            armourStands(instance, at.add(0, 1.8, 0), hologram);
            instance.eventNode().addListener(PlayerEntityInteractEvent.class, event -> {
                if (event.getTarget() == this && event.getHand() == PlayerHand.MAIN) {
                    clicked.accept(event.getPlayer());
                }
            });
        }

        @Override
        public void updateNewViewer(Player player) {
            var entry = new PlayerInfoUpdatePacket.Entry(getUuid(),
                    profile, List.of(), false, 0, GameMode.SURVIVAL, null, null, 0, true);
            player.sendPacket(
                    new PlayerInfoUpdatePacket(PlayerInfoUpdatePacket.Action.ADD_PLAYER, entry));
            super.updateNewViewer(player);
        }

        @Override
        public void updateOldViewer(Player player) {
            super.updateOldViewer(player);
            player.sendPacket(new PlayerInfoRemovePacket(getUuid()));
        }
    }
}
