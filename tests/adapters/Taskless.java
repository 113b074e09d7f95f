import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** A program that may look parallel, but makes no pool task. Its first argument says how. */
public class Taskless {
    /** As the system class loader, it loads ForkJoinTask before any agent has started. */
    public static class Loader extends ClassLoader {
        public Loader(ClassLoader parent) {
            super(parent);
            ForkJoinTask.inForkJoinPool();
        }
    }

    static void use(ExecutorService pool) throws Exception {
        pool.submit(() -> {}).get();
        pool.shutdown();
    }

    /** Passes through the hooks that need no task: a worker sleeps, and a done task is invoked. */
    static void idle() {
        Thread worker = new ForkJoinWorkerThread(new ForkJoinPool(1)) {};
        worker.setDaemon(true);
        worker.start();
        while (worker.getState() == Thread.State.RUNNABLE)
            Thread.yield();
        ForkJoinTask<?> task = ForkJoinTask.adapt(() -> {});
        task.cancel(false);
        task.quietlyInvoke();
    }

    /** Runs commands in turn. Each but the last ends with "+". */
    static void launch(List<String> words) throws Exception {
        int end = words.contains("+") ? words.indexOf("+") : words.size();
        new ProcessBuilder(words.subList(0, end)).inheritIO().start().waitFor();
        if (end < words.size())
            launch(words.subList(end + 1, words.size()));
    }

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "flat-map" ->
                IntStream.range(0, 2).flatMap(i -> IntStream.range(0, 99).parallel()).sum();
            case "fixed-pool" -> use(Executors.newFixedThreadPool(2));
            case "own-factory" -> use(Executors.newCachedThreadPool(Thread::new));
            case "sort" ->
                Arrays.parallelSort(IntStream.range(0, 100_000).map(i -> i * i).toArray());
            case "futures" -> {
                for (int i = 0; i < 3; i++)
                    CompletableFuture.runAsync(() -> {}).get();
            }
            case "jdk-pools" -> {
                launch(List.of("true"));
                new CompletableFuture<Void>().orTimeout(1, TimeUnit.HOURS);
            }
            case "launch" -> {
                idle();
                launch(List.of(arguments).subList(1, arguments.length));
            }
            default -> System.exit(0);
        }
    }
}
