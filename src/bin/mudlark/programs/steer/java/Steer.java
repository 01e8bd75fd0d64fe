package mudlark;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Starts a student's class. In its compiled code this stands for each class of generator, and for the static methods
 * below, so that its random numbers and clocks are the grader's. `marks.rs` has the protocol.
 */
@SuppressWarnings("serial")
public class Steer extends java.util.Random {
    private static final double SPAN = 1L << 31;
    private static BufferedReader replies;
    private static long[] cycle = {};
    private static int at;
    private boolean isMade;

    public Steer() {
        super(0);
        isMade = true;
    }

    public Steer(long seed) {
        this();
        mark('s', seed);
    }

    public static void main(String[] words) throws Exception {
        replies = new BufferedReader(new FileReader(System.getenv("MUDLARK_REPLIES")));
        Method main = Class.forName(words[0], false, Steer.class.getClassLoader()).getMethod("main", String[].class);
        main.setAccessible(true);
        try {
            Object owner = Modifier.isStatic(main.getModifiers()) ? null : main.getDeclaringClass().getConstructor().newInstance();
            main.invoke(owner, (Object) new String[0]);
        } catch (InvocationTargetException | LinkageError failed) {
            Throwable cause = failed.getCause() == null ? failed : failed.getCause();
            StackTraceElement place = cause.getStackTrace().length > 0 ? cause.getStackTrace()[0] : null;
            boolean isLacking = cause instanceof LinkageError || cause.getClass().getName().startsWith("java.awt");
            mark(isLacking ? 'u' : 'x', cause + ", at " + place);
            System.exit(1);
        }
    }

    static void mark(char kind, Object detail) {
        System.out.print("\036" + kind + detail + "\037");
        System.out.flush();
    }

    private static long[] ask(char kind, long detail) {
        mark(kind, detail);
        try {
            String[] words = replies.readLine().split(" ");
            long[] numbers = new long[words.length - 1];
            for (int place = 0; place < numbers.length; place++) numbers[place] = Long.parseLong(words[place + 1]);
            return numbers;
        } catch (IOException cause) {
            throw new IllegalStateException(cause);
        }
    }

    private static int draw(int range) {
        if (cycle.length < 2) cycle = ask('d', range);
        at = cycle.length < 2 ? 0 : at % cycle.length;
        return (int) (range > 0 ? cycle[at++] % range : cycle[at++]);
    }

    public static Steer current() { return new Steer(); }
    public static double random() { return draw(0) / SPAN; }
    public static long currentTimeMillis() { return ask('c', 0)[0]; }
    public static long nanoTime() { return currentTimeMillis() * 1000000; }
    public static void sleep(long milliseconds) { mark('z', milliseconds); }
    public static void sleep(long milliseconds, int nanoseconds) { sleep(milliseconds); }
    public static void shuffle(List<?> list) { shuffle(list, new Steer()); }
    public static void shuffle(List<?> list, Steer generator) { java.util.Collections.shuffle(list, generator); }

    @Override public void setSeed(long seed) { if (isMade) mark('s', seed); }
    @Override public int nextInt() { return draw(0); }
    @Override public long nextLong() { return draw(0); }
    @Override public boolean nextBoolean() { return draw(2) == 0; }
    @Override public double nextDouble() { return random(); }
    @Override public float nextFloat() { return (float) random(); }
    @Override public IntStream ints(int low, int high) { return IntStream.generate(() -> nextInt(low, high)); }
    @Override public IntStream ints(long count, int low, int high) { return ints(low, high).limit(count); }

    @Override
    public int nextInt(int range) {
        if (range <= 0) throw new IllegalArgumentException("bound must be positive");
        return draw(range);
    }

    public int nextInt(int low, int high) { return low + nextInt(high - low); }

    /** Stands for `TimeUnit`. */
    public enum Unit {
        NANOSECONDS, MICROSECONDS, MILLISECONDS, SECONDS, MINUTES, HOURS, DAYS;

        public long toMillis(long amount) { return java.util.concurrent.TimeUnit.valueOf(name()).toMillis(amount); }
        public long toSeconds(long amount) { return toMillis(amount) / 1000; }
        public void sleep(long amount) { Steer.sleep(toMillis(amount)); }
    }
}
