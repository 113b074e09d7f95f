import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RecursiveTask;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.IntToLongFunction;
import java.util.function.LongSupplier;

/** The cases of harness.c on ForkJoinPool, warm, with the leaf work of leaves.c written again. */
public class Peer {
    static final int JOBS = 1000000;
    static final int[] items = new int[4000000];
    static final AtomicLongArray cells = new AtomicLongArray(JOBS);
    static ForkJoinPool pool;
    static long started;

    static class Task extends RecursiveTask<Long> {
        final LongSupplier body;

        Task(LongSupplier body) {
            this.body = body;
        }

        @Override
        protected Long compute() {
            return body.getAsLong();
        }
    }

    static long totalOf(int count, IntToLongFunction part) {
        Task[] forks = new Task[count];
        for (int i = 0; i < count; i++) {
            int index = i;
            (forks[i] = new Task(() -> part.applyAsLong(index))).fork();
        }
        long total = 0;
        while (count-- > 0)
            total += forks[count].join();
        return total;
    }

    static class Fib extends RecursiveTask<Integer> {
        final int n;

        Fib(int n) {
            this.n = n;
        }

        @Override
        protected Integer compute() {
            if (n < 2)
                return n;
            Fib first = new Fib(n - 1);
            first.fork();
            return new Fib(n - 2).compute() + first.join();
        }
    }

    static long addUp(long lo, long hi) {
        long total = 0;
        for (long number = lo; number <= hi; number++)
            total += number;
        return total;
    }

    static long sum(long lo, long hi, boolean both) {
        if (hi - lo <= 10)
            return addUp(lo, hi);
        Task left = new Task(() -> sum(lo, (lo + hi) / 2, both));
        left.fork();
        if (!both)
            return sum((lo + hi) / 2 + 1, hi, false) + left.join();
        Task right = new Task(() -> sum((lo + hi) / 2 + 1, hi, true));
        right.fork();
        return left.join() + right.join();
    }

    static long queensAfter(int square, int open, int left, int right) {
        return queens(open & ~square, (left | square) << 1, (right | square) >> 1);
    }

    static long queens(int open, int left, int right) {
        int safe = open & ~(left | right);
        if (Integer.bitCount(open) > 5) {
            int[] squares = new int[Integer.bitCount(safe)];
            for (int i = 0; safe != 0; safe &= safe - 1)
                squares[i++] = safe & -safe;
            return totalOf(squares.length, i -> queensAfter(squares[i], open, left, right));
        }
        long count = open == 0 ? 1 : 0;
        for (; safe != 0; safe &= safe - 1)
            count += queensAfter(safe & -safe, open, left, right);
        return count;
    }

    static int partition(int lo, int hi) {
        for (int pivot = items[lo + (hi - lo) / 2];; lo++, hi--) {
            while (items[lo] < pivot)
                lo++;
            while (items[hi] > pivot)
                hi--;
            if (lo >= hi)
                return hi;
            int small = items[hi];
            items[hi] = items[lo];
            items[lo] = small;
        }
    }

    static long sort(int lo, int hi) {
        if (lo >= hi)
            return 0;
        int split = partition(lo, hi);
        if (hi - lo <= 200)
            return sort(lo, split) + sort(split + 1, hi);
        Task small = new Task(() -> sort(lo, split));
        small.fork();
        return sort(split + 1, hi) + small.join();
    }

    static final ThreadLocal<MessageDigest> sha1 = ThreadLocal.withInitial(() -> {
        try {
            return MessageDigest.getInstance("SHA-1");
        } catch (java.security.NoSuchAlgorithmException impossible) {
            throw new AssertionError(impossible);
        }
    });

    static byte[] derive(byte[] from, int number) {
        return sha1.get().digest(ByteBuffer.allocate(from.length + 4).put(from).putInt(number).array());
    }

    static long visit(byte[] node, int depth) {
        double u = (ByteBuffer.wrap(node).getInt(16) & Integer.MAX_VALUE) / 0x1p31;
        int count = depth == -1 ? 2000 : depth < 0 ? (u < 0.124875 ? 8 : 0)
            : depth < 10 ? (int) Math.min(Math.log(1 - u) / Math.log(0.8), 100) : 0;
        return count == 0 ? 1 : 1 + totalOf(count, i -> visit(derive(node, i), depth < 0 ? -2 : depth + 1));
    }

    static long flatJob(int cell) {
        cells.lazySet(cell, addUp(1, 20));
        return 1;
    }

    static long submit(int count) {
        for (int i = 0; i < count; i++) {
            int cell = i;
            pool.execute(() -> flatJob(cell));
        }
        for (int i = 0; i < count; i++) {
            while (cells.get(i) == 0)
                Thread.yield();
            cells.lazySet(i, 0);
        }
        return count;
    }

    static long inPool(LongSupplier body) throws Exception {
        return pool.submit(new Task(body)).get();
    }

    static boolean run(String name) throws Exception {
        long bits = 1;
        for (int i = 0; name.equals("sort") && i < items.length; i++)
            items[i] = (int) ((bits = bits * 6364136223846793005L + 1) >>> 33);
        if (name.equals("wake"))
            Thread.sleep(10);
        started = System.nanoTime();
        return switch (name) {
        case "fib" -> pool.submit(new Fib(35)).get() == 9227465;
        case "sum-one", "sum-both" -> inPool(() -> sum(0, 100000000, name.equals("sum-both"))) == 5000000050000000L;
        case "queens" -> inPool(() -> queens((1 << 13) - 1, 0, 0)) == 73712;
        case "sort" -> inPool(() -> sort(0, items.length - 1)) == 0 && items[0] <= items[items.length / 2];
        case "T1" -> inPool(() -> visit(derive(new byte[16], 19), 0)) == 4130071;
        case "T3" -> inPool(() -> visit(derive(new byte[16], 42), -1)) == 4112897;
        case "forked" -> inPool(() -> totalOf(JOBS, Peer::flatJob)) == JOBS;
        case "submitted" -> submit(JOBS) == JOBS;
        default -> submit(1) == 1;
        };
    }

    public static void main(String[] arguments) throws Exception {
        String name = arguments[0];
        if (name.equals("idle")) // The JVM has threads of its own.
            return;
        pool = new ForkJoinPool(Integer.parseInt(arguments[1]));
        double[] figures = new double[name.equals("wake") ? 101 : 3];
        for (int round = -2; round < figures.length; round++) {
            if (!run(name))
                throw new AssertionError("wrong answer");
            if (round >= 0)
                figures[round] = (System.nanoTime() - started) / (name.equals("wake") ? 1e3 : 1e6);
        }
        Arrays.sort(figures);
        System.out.printf(java.util.Locale.ROOT, "%.1f%n", figures[figures.length / 2]);
    }
}
