import java.io.*;
import java.math.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.security.*;
import java.time.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.*;
import java.util.zip.*;

/**
 * Ordinary uses of Java's library, which must print the same in and out of a sandbox.
 * The first line of stdin names the program; the second holds two numbers.
 */
public class Programs {
    /** Reads without a buffer, so that a program can reach the next line through /dev/stdin. */
    static String readLine() throws IOException {
        InputStream input = new FileInputStream(FileDescriptor.in);
        StringBuilder line = new StringBuilder();
        for (int c = input.read(); c >= 0 && c != '\n'; c = input.read()) line.append((char) c);
        return line.toString();
    }

    static void roundTrip(Path path) throws IOException {
        try {
            System.out.println(Files.readString(Files.writeString(path, readLine())));
        } finally {
            Files.delete(path);
        }
    }

    static FileChannel createChannel() throws IOException {
        return new RandomAccessFile("data", "rw").getChannel();
    }

    // program: temp-file
    static void tempFile() throws Exception {
        roundTrip(Files.createTempFile("stdlib-java-", ".txt"));
        File file = File.createTempFile("stdlib-java-", ".txt");
        System.out.println("deleted " + file.delete());
    }

    // program: slash-tmp
    static void slashTmp() throws Exception {
        roundTrip(Files.createFile(Path.of("/tmp/stdlib-java-" + UUID.randomUUID())));
    }

    // program: copy-attributes
    static void copyAttributes() throws Exception {
        Path source = Files.writeString(Path.of("source"), readLine());
        Files.setPosixFilePermissions(source, PosixFilePermissions.fromString("rw-r-----"));
        Files.setLastModifiedTime(source, FileTime.fromMillis(1_000_000_000_000L));
        Path target = Files.copy(source, Path.of("target"), StandardCopyOption.COPY_ATTRIBUTES);
        System.out.println(Files.readString(target) + " " + Files.getLastModifiedTime(target));
        System.out.println(PosixFilePermissions.toString(Files.getPosixFilePermissions(target)));
    }

    // program: move-and-link
    static void moveAndLink() throws Exception {
        Path a = Files.createDirectories(Path.of("tree/a"));
        Path b = Files.createDirectories(Path.of("tree/b"));
        Path first = Files.writeString(a.resolve("first"), readLine());
        Path second = Files.move(first, b.resolve("second"), StandardCopyOption.ATOMIC_MOVE);
        Files.createLink(a.resolve("third"), second);
        Path fourth = Files.createSymbolicLink(b.resolve("fourth"), Path.of("../a/third"));
        System.out.println("same file " + Files.isSameFile(fourth.toRealPath(), second));
        try (Stream<Path> paths = Files.walk(Path.of("tree"))) {
            System.out.println(paths.sorted().map(Path::getFileName).toList());
        }
    }

    // program: file-lock
    static void fileLock() throws Exception {
        try (FileChannel channel = createChannel()) {
            FileLock lock = channel.lock();
            System.out.println("held " + lock.isValid() + ", shared " + lock.isShared());
            lock.release();
            System.out.println("shared " + channel.tryLock(0, 10, true).isShared());
        }
    }

    // program: mapped-file
    static void mappedFile() throws Exception {
        try (FileChannel channel = createChannel()) {
            MappedByteBuffer mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, 4096);
            mapped.put(readLine().getBytes());
            mapped.force();
            channel.truncate(5);
        }
        System.out.println(Files.readString(Path.of("data")));
    }

    // program: selector
    static void selector() throws Exception {
        Pipe pipe = Pipe.open();
        try (Selector selector = Selector.open()) {
            pipe.source().configureBlocking(false).register(selector, SelectionKey.OP_READ);
            System.out.println("ready " + selector.select(5));
            pipe.sink().write(ByteBuffer.wrap(readLine().getBytes()));
            System.out.println("ready " + selector.select(5000));
            System.out.println("bytes " + pipe.source().read(ByteBuffer.allocate(16)));
        }
    }

    // program: executor-service
    static void executorService() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(100);
        try {
            CyclicBarrier barrier = new CyclicBarrier(100);
            Callable<Integer> task = () -> barrier.await(10, TimeUnit.SECONDS);
            int total = 0;
            for (Future<Integer> result : pool.invokeAll(Collections.nCopies(100, task))) {
                total += result.get();
            }
            System.out.println("total " + total);
        } finally {
            pool.shutdownNow();
        }
    }

    // program: parallel-stream
    static void parallelStream() {
        System.out.println(LongStream.rangeClosed(1, 100_000).parallel().map(n -> n * n).sum());
        System.out.println(CompletableFuture.supplyAsync(() -> 21).thenApply(n -> 2 * n).join());
        System.out.println("has a processor " + (Runtime.getRuntime().availableProcessors() >= 1));
    }

    static int depth(int n) {
        return n == 0 ? 0 : depth(n - 1) + 1;
    }

    // program: deep-recursion
    static void deepRecursion() throws Exception {
        FutureTask<Integer> task = new FutureTask<>(() -> depth(100_000));
        new Thread(null, task, "solver", 1 << 26).start();
        System.out.println("depth " + task.get());
    }

    // program: time-zones
    static void timeZones() {
        Instant instant = Instant.ofEpochSecond(1_000_000_000);
        System.out.println(instant.atZone(ZoneId.of("Australia/Sydney")));
        System.out.println("in the past " + ZonedDateTime.now().toInstant().isAfter(instant));
    }

    // program: locales
    static void locales() throws Exception {
        BigDecimal root = new BigDecimal(2_000_000).sqrt(MathContext.DECIMAL64);
        System.out.println(String.format(Locale.GERMANY, "%,.3f", root));
        System.out.println(HexFormat.of().formatHex("\u20ac".getBytes("windows-1252")));
    }

    // program: digest-and-random
    static void digestAndRandom() throws Exception {
        byte[] digest = MessageDigest.getInstance("SHA-256").digest(readLine().getBytes());
        System.out.println(HexFormat.of().formatHex(digest));
        System.out.println("random " + (new BigInteger(128, new SecureRandom()).signum() > 0));
        System.out.println("version " + UUID.randomUUID().version());
    }

    // program: zip
    static void zip() throws Exception {
        try (ZipOutputStream output = new ZipOutputStream(new FileOutputStream("all.zip"))) {
            output.putNextEntry(new ZipEntry("data"));
            output.write(readLine().repeat(100).getBytes());
        }
        try (ZipFile archive = new ZipFile("all.zip")) {
            ZipEntry entry = archive.getEntry("data");
            System.out.println(entry.getSize() + " " + entry.getCrc());
            System.out.println(new String(archive.getInputStream(entry).readNBytes(5)));
        }
    }

    // program: stdio-by-path
    static void stdioByPath() throws Exception {
        // A file reopens at its start and a pipe does not, so only the last line is common to both.
        try (BufferedReader input = new BufferedReader(new FileReader("/dev/stdin"));
                Writer output = new FileWriter("/dev/stdout", true)) {
            output.write(input.lines().reduce((before, line) -> line).orElseThrow() + "\n");
        }
    }

    // program: start-process
    static void startProcess() throws Exception {
        int code = new ProcessBuilder("/bin/true").start().waitFor();
        System.out.println("exit code " + code);
        if (code != 0) System.exit(1);
    }

    public static void main(String[] arguments) throws Exception {
        String name = readLine();
        switch (name) {
            case "temp-file" -> tempFile();
            case "slash-tmp" -> slashTmp();
            case "copy-attributes" -> copyAttributes();
            case "move-and-link" -> moveAndLink();
            case "file-lock" -> fileLock();
            case "mapped-file" -> mappedFile();
            case "selector" -> selector();
            case "executor-service" -> executorService();
            case "parallel-stream" -> parallelStream();
            case "deep-recursion" -> deepRecursion();
            case "time-zones" -> timeZones();
            case "locales" -> locales();
            case "digest-and-random" -> digestAndRandom();
            case "zip" -> zip();
            case "stdio-by-path" -> stdioByPath();
            case "start-process" -> startProcess();
            default -> throw new IllegalArgumentException("no program named " + name);
        }
    }
}
