import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.RecursiveTask;
import java.util.stream.LongStream;

/** A Java program. Its first argument says how it is to use ForkJoinPool. */
public class Pools {
    static String mode;

    static class Sum extends RecursiveTask<Long> {
        final long lo, hi, threshold;

        Sum(long lo, long hi, long threshold) {
            this.lo = lo;
            this.hi = hi;
            this.threshold = threshold;
        }

        @Override
        protected Long compute() {
            if (hi - lo <= threshold) {
                long total = 0;
                for (long number = lo; number <= hi; number++)
                    total += number;
                return total;
            }
            long middle = (lo + hi) / 2;
            Sum left = new Sum(lo, middle, threshold);
            Sum right = new Sum(middle + 1, hi, threshold);
            left.fork();
            switch (mode) {
            case "serial":
                return left.join() + right.compute();
            case "one":
                return right.compute() + left.join();
            case "unfork":
                return right.compute() + (left.tryUnfork() ? left.compute() : left.join());
            default:
                right.fork();
                return left.join() + right.join();
            }
        }
    }

    static class Walk extends RecursiveAction {
        final int depth;

        Walk(int depth) {
            this.depth = depth;
        }

        @Override
        protected void compute() {
            if (depth < 0 || (depth == 0 && mode.equals("caught")))
                throw new IllegalStateException("too deep");
            if (depth == 0 && mode.equals("lost"))
                new Walk(-1).fork();
            if (depth > 0)
                invokeAll(new Walk(depth - 1), new Walk(depth - 1));
        }
    }

    static long executor(int jobs) throws Exception {
        ExecutorService pool = Executors.newWorkStealingPool(2);
        List<Future<Long>> results = new ArrayList<>();
        for (long job = 0; job < jobs; job++) {
            long value = job;
            results.add(pool.submit((Callable<Long>) () -> value));
        }
        long total = 0;
        for (Future<Long> result : results)
            total += result.get();
        return total;
    }

    static long walk(int depth) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(2);
        try {
            pool.submit(new Walk(depth)).get();
        } catch (java.util.concurrent.ExecutionException expected) {
            depth = -1;
        }
        pool.shutdown();
        pool.awaitTermination(1, java.util.concurrent.TimeUnit.MINUTES);
        return depth;
    }

    static long pools(int count) throws Exception {
        long total = 0;
        for (int i = 0; i < count; i++)
            total += walk(2);
        return total;
    }

    static long run(int n) throws Exception {
        switch (mode) {
        case "none":
            return 0;
        case "stream":
            return LongStream.rangeClosed(0, n).parallel().map(number -> 2 * number).sum();
        case "future":
            ForkJoinPool pool = new ForkJoinPool(2);
            return CompletableFuture.supplyAsync(() -> 6L, pool).thenApplyAsync(six -> n * six, pool).get();
        case "executor":
            return executor(n);
        case "action":
        case "caught":
        case "lost":
            return walk(n);
        case "pools":
            return pools(n);
        default:
            return new ForkJoinPool(2).submit(new Sum(0, n, 1000)).get();
        }
    }

    public static void main(String[] arguments) throws Exception {
        mode = arguments[0];
        System.out.println(run(Integer.parseInt(arguments[1])));
    }
}
