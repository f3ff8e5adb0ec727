import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.minestom.server.MinecraftServer;
import net.minestom.server.collision.BoundingBox;
import net.minestom.server.coordinate.Point;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.event.player.PlayerMoveEvent;
import net.minestom.server.event.player.PlayerStartDiggingEvent;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.generator.GenerationUnit;
import net.minestom.server.utils.block.BlockBreakCalculation;

/**
 * Stone up to y 63, except in two chunks. Chunk -2,-2 holds every block state in turn, from the
 * bottom of the world. Chunk -2,-1 has sections of 1, 2, 4 ... 512 of the highest states.
 */
final class Level {
    static final int FLOOR = -64;
    static final int SURFACE = 64;
    private static final int SECTION = 4096;
    private static final int PALETTE_SIZES = 10;
    private static final double TOUCH = 1e-4;

    final InstanceContainer instance =
            MinecraftServer.getInstanceManager().createInstanceContainer();
    private final List<Block> states = Block.values().stream()
            .flatMap(block -> block.possibleStates().stream())
            .sorted((a, b) -> a.stateId() - b.stateId())
            .toList();

    Level(Notes notes) {
        instance.setGenerator(this::generate);
        var events = MinecraftServer.getGlobalEventHandler();
        events.addListener(PlayerStartDiggingEvent.class, event -> notes.add("dig_ticks",
                BlockBreakCalculation.breakTicks(event.getBlock(), event.getPlayer())));
        events.addListener(PlayerMoveEvent.class, event -> notes.add("move", judge(event)));
    }

    /** Minestom takes a client's word for where it is, so this holds it to Minestom's shapes. */
    private Map<String, Object> judge(PlayerMoveEvent move) {
        var to = move.getNewPosition();
        var body = move.getPlayer().getBoundingBox();
        // A body falls before it moves sideways, so it is on the ground for one tick past an edge.
        var landed = move.getPlayer().getPosition().withY(to.y());
        return Map.of(
                "to", List.of(to.x(), to.y(), to.z()),
                "on_ground", move.isOnGround(),
                "in_a_block", overlaps(body.contract(TOUCH, TOUCH, TOUCH), to.add(0, TOUCH / 2, 0)),
                "over_a_block", Stream.of(to, landed)
                        .anyMatch(at -> overlaps(body, at.sub(0, TOUCH, 0))));
    }

    private void generate(GenerationUnit unit) {
        var corner = unit.absoluteStart();
        if (corner.chunkX() == -2 && corner.chunkZ() == -2) {
            for (int i = 0; i < states.size(); i++) put(unit, i, states.get(i));
        } else if (corner.chunkX() == -2 && corner.chunkZ() == -1) {
            for (int i = 0; i < PALETTE_SIZES * SECTION; i++) {
                int kinds = 1 << (i / SECTION);
                put(unit, i, states.get(states.size() - 1 - (i + i / 17) % kinds));
            }
        } else {
            unit.modifier().fillHeight(FLOOR, SURFACE, Block.STONE);
        }
    }

    private static void put(GenerationUnit unit, int index, Block block) {
        var cell = unit.absoluteStart().add(index & 15, index >> 8, index >> 4 & 15);
        unit.modifier().setBlock(cell, block);
    }

    private boolean overlaps(BoundingBox body, Point at) {
        return cells(at.sub(1, 1, 1), at.add(1, 2, 1)).stream().anyMatch(cell ->
                instance.getBlock(cell).registry().collisionShape()
                        .intersectBox(at.sub(cell), body));
    }

    String block(JsonObject request) {
        return instance.getBlock(point(request, "at")).state();
    }

    /** In the order y, z, x. */
    List<String> blocks(JsonObject request) {
        return cells(request).stream().map(cell -> instance.getBlock(cell).state()).toList();
    }

    void fill(JsonObject request) {
        var block = Block.fromState(request.get("block").getAsString());
        cells(request).forEach(cell -> instance.setBlock(cell, block));
    }

    static Vec point(JsonObject request, String key) {
        var xyz = request.getAsJsonArray(key);
        return new Vec(
                xyz.get(0).getAsDouble(), xyz.get(1).getAsDouble(), xyz.get(2).getAsDouble());
    }

    private static List<Vec> cells(JsonObject request) {
        return cells(point(request, "low"), point(request, "high"));
    }

    static List<Vec> cells(Point low, Point high) {
        var cells = new ArrayList<Vec>();
        for (int y = low.blockY(); y <= high.blockY(); y++) {
            for (int z = low.blockZ(); z <= high.blockZ(); z++) {
                for (int x = low.blockX(); x <= high.blockX(); x++) cells.add(new Vec(x, y, z));
            }
        }
        return cells;
    }
}
