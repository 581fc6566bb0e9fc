package dev.simmer.host.internal.output.spooling;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.simmer.host.spi.OwnerOnly;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The format on disk. A job's log is a directory of segments, each named by its stream and the
 * offset of its first byte ({@code out-1048576.log}), and a file {@code finished} once the job has
 * ended. The files' names and sizes describe the log completely, so there is no index that a crash
 * could leave out of date.
 */
public final class LogFiles {
  static final String FINISHED = "finished";

  private static final Pattern SEGMENT = Pattern.compile("(out|err)-(\\d{1,18})\\.log");

  /** Creates a segment's file. */
  @FunctionalInterface
  public interface Opener {
    OutputStream create(Path file) throws IOException;
  }

  private LogFiles() {}

  static Path segment(Path log, Stream stream, long start) {
    return log.resolve(prefix(stream) + "-" + start + ".log");
  }

  /** The offset at which a file begins, if it is a segment of the stream. */
  static OptionalLong startOf(Path file, Stream stream) {
    Matcher name = SEGMENT.matcher(String.valueOf(file.getFileName()));
    return name.matches() && prefix(stream).equals(name.group(1))
        ? OptionalLong.of(Long.parseLong(name.group(2)))
        : OptionalLong.empty();
  }

  /** Opens a plain stream, because an interrupt of the job's thread would close a channel. */
  public static OutputStream create(Path file) throws IOException {
    return new FileOutputStream(OwnerOnly.createFile(file).toFile());
  }

  /** A directory's entries; none if it cannot be read. */
  public static List<Path> list(Path directory) {
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(directory)) {
      stream.forEach(entries::add);
      return entries;
    } catch (IOException | DirectoryIteratorException e) {
      return List.of();
    }
  }

  /** Deletes a log's files and its directory. Other files are safe, even if the path is wrong. */
  static void deleteLog(Path log) {
    if (Files.isDirectory(log, NOFOLLOW_LINKS)) {
      for (Path file : list(log)) {
        String name = String.valueOf(file.getFileName());
        if (name.equals(FINISHED) || SEGMENT.matcher(name).matches()) {
          delete(file);
        }
      }
      delete(log);
    }
  }

  /** Ignores a failure, since a file that cannot be deleted is no reason to fail a job. */
  static void delete(Path path) {
    path.toFile().delete();
  }

  private static String prefix(Stream stream) {
    return stream.name().toLowerCase(Locale.ROOT);
  }
}
