import game.Game;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Random;
import main.grammar.Description;
import main.grammar.Report;
import main.options.UserSelections;
import other.context.Context;
import other.trial.Trial;

/**
 * Times uniformly random playouts through Ludii's own optimised playout call.
 *
 * <p>Arguments: the seconds in a window, then descriptions. For each it prints "speed", the moves per processor second
 * of the best window, and the mean moves in a playout.
 */
public final class LudiiSpeed {
    /** Ludii is warm once this many windows in a row have gained less than 3%. */
    private static final int FLAT_WINDOWS = 5;

    private record Window(long moves, long playouts, double seconds) {}

    public static void main(String[] args) throws Exception {
        double seconds = Double.parseDouble(args[0]);
        for (int file = 1; file < args.length; file++) {
            Description description = new Description(Files.readString(Path.of(args[file])));
            UserSelections defaults = new UserSelections(new ArrayList<>());
            Game game = (Game) compiler.Compiler.compile(description, defaults, new Report(), false);
            double best = 0, moves = 0, playouts = 0;
            for (int flat = 0, seed = 0; flat < FLAT_WINDOWS; seed++) {
                Window window = play(game, seconds, new Random(seed));
                double rate = window.moves() / window.seconds();
                flat = rate > 1.03 * best ? 0 : flat + 1;
                best = Math.max(best, rate);
                moves += window.moves();
                playouts += window.playouts();
            }
            System.out.println("speed " + best + " " + moves / playouts);
        }
        // Ludii leaves threads running.
        System.exit(0);
    }

    private static Window play(Game game, double seconds, Random random) {
        Context context = new Context(game, new Trial(game));
        long moves = 0, playouts = 0, began = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        for (long stop = System.nanoTime() + (long) (seconds * 1e9); System.nanoTime() < stop; playouts++) {
            game.start(context);
            game.playout(context, null, 1.0, null, 0, -1, random);
            moves += context.trial().numMoves() - context.trial().numInitialPlacementMoves();
        }
        return new Window(moves, playouts, (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - began) / 1e9);
    }
}
