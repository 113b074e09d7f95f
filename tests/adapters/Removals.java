import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Tasks leave their queues without being run by a worker, in the way that the argument names. The
 * pool has one worker, so the order is always the same. It prints how many leaves ran or were
 * drained.
 */
public class Removals {
    static final AtomicInteger count = new AtomicInteger();
    static final Semaphore started = new Semaphore(0), released = new Semaphore(0);

    static class Leaf extends RecursiveAction {
        @Override
        protected void compute() {
            count.incrementAndGet();
        }
    }

    /** It has one worker, whose death releases `released`. */
    static class Pool extends ForkJoinPool {
        Pool(ForkJoinWorkerThreadFactory factory) {
            super(1, factory, (thread, exception) -> released.release(), false);
        }

        void submitLeaves(int leaves) {
            for (int i = 0; i < leaves; i++)
                execute(new Leaf());
        }

        int drain() {
            List<ForkJoinTask<?>> drained = new ArrayList<>();
            return drainTasksTo(drained);
        }
    }

    static void forkLeaves(int leaves) {
        for (int i = 0; i < leaves; i++)
            new Leaf().fork();
    }

    /** Keeps the worker from its queue until it is released, and then polls if it is to. */
    static class Root extends RecursiveAction {
        final String mode;
        final int leaves;

        Root(String mode, int leaves) {
            this.mode = mode;
            this.leaves = leaves;
        }

        ForkJoinTask<?> poll() {
            return switch (mode) {
                case "local" -> pollNextLocalTask();
                case "any" -> pollTask();
                case "submission" -> pollSubmission();
                default -> null;
            };
        }

        @Override
        protected void compute() {
            forkLeaves(leaves);
            started.release();
            released.acquireUninterruptibly();
            poll();
            for (ForkJoinTask<?> task; (task = poll()) != null;)
                task.invoke();
        }
    }

    static Pool busyPool(String mode, int forked, int submitted) {
        Pool pool = new Pool(ForkJoinPool.defaultForkJoinWorkerThreadFactory);
        pool.execute(new Root(mode, forked));
        started.acquireUninterruptibly();
        pool.submitLeaves(submitted);
        return pool;
    }

    /** Its only worker forks, and dies before it has run anything. */
    static Pool dyingPool() {
        Pool pool = new Pool(owner -> started.tryAcquire() ? new ForkJoinWorkerThread(owner) {
            @Override
            protected void onStart() {
                forkLeaves(3);
                throw new IllegalStateException();
            }
        } : null);
        started.release();
        pool.submitLeaves(1);
        released.acquireUninterruptibly();
        return pool;
    }

    public static void main(String[] arguments) throws Exception {
        String mode = arguments[0];
        Pool pool = switch (mode) {
            case "local" -> busyPool(mode, 3, 0);
            case "any" -> busyPool(mode, 2, 1);
            case "submission" -> busyPool(mode, 0, 3);
            case "quiesce" -> busyPool(mode, 0, 1);
            case "drain" -> busyPool(mode, 3, 2);
            case "shutdown" -> busyPool(mode, 3, 1);
            default -> dyingPool();
        };
        switch (mode) {
            case "drain", "dying" -> count.set(pool.drain());
            case "quiesce" -> {
                pool.execute(() -> {
                    count.incrementAndGet();
                    released.release();
                });
                pool.awaitQuiescence(1, TimeUnit.MINUTES);
            }
            case "shutdown" -> {
                pool.submit(new Leaf()).cancel(false);
                pool.shutdownNow();
            }
            default -> {}
        }
        released.release();
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.MINUTES);
        System.out.println(count);
    }
}
