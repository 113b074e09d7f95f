import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.TimeUnit;

/** Loses the failure of a task whose name and message have characters of every size. */
public class Names {
    static class \uD835\uDCAEum extends RecursiveAction {
        @Override
        protected void compute() {
            throw new IllegalStateException("\u00E9\u20AC\uD83D\uDE00 a\0b \uD83D!");
        }
    }

    public static void main(String[] arguments) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1);
        pool.execute(new \uD835\uDCAEum());
        pool.shutdown();
        System.out.println(pool.awaitTermination(1, TimeUnit.MINUTES));
    }
}
