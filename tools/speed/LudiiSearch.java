import game.Game;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import main.grammar.Description;
import main.grammar.Report;
import main.options.UserSelections;
import other.context.Context;
import other.trial.Trial;
import search.mcts.MCTS;

/**
 * Times Ludii's UCT from the first position.
 *
 * <p>Arguments: descriptions. For each it prints the iterations in the best of several searches of one second.
 */
public final class LudiiSearch {
    private static final int SEARCHES = 6;

    public static void main(String[] files) throws Exception {
        for (String file : files) {
            Description description = new Description(Files.readString(Path.of(file)));
            UserSelections defaults = new UserSelections(new ArrayList<>());
            Game game = (Game) compiler.Compiler.compile(description, defaults, new Report(), false);
            int best = 0;
            for (int search = 0; search < SEARCHES; search++) {
                Context context = new Context(game, new Trial(game));
                game.start(context);
                MCTS uct = MCTS.createUCT();
                uct.initAI(game, 1);
                uct.selectAction(game, context, 1.0, -1, -1);
                best = Math.max(best, uct.getNumMctsIterations());
                uct.closeAI();
            }
            System.out.println(game.name() + " " + best);
        }
        // Ludii leaves threads running.
        System.exit(0);
    }
}
