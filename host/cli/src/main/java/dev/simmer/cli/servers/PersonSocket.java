package dev.simmer.cli.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Ascii;
import dev.simmer.host.JobView;
import dev.simmer.host.Session;
import dev.simmer.host.spi.OwnerOnly;
import dev.simmer.sdk.JobHandle;
import dev.simmer.sdk.JobStatus;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The socket on which a server's user lists, reads and stops its jobs. It works only through {@link
 * JobView}, so it takes nothing from the model, and it has no request that approves a call.
 */
public final class PersonSocket {
  private static final Logger LOG = LoggerFactory.getLogger(PersonSocket.class);
  private static final int LONGEST_LINE = 200;

  private final Session session;
  private final String application;
  private final BooleanSupplier reload;

  /** Creates a socket whose request to take up changed plugins is met by {@code reload}. */
  public PersonSocket(Session session, String application, BooleanSupplier reload) {
    this.session = session;
    this.application = application;
    this.reload = reload;
  }

  /** Serves in the background until the JVM exits. */
  public void listenIn(SocketFolder sockets) {
    inBackground(
        () -> {
          try (ServerSocketChannel socket = open(sockets)) {
            var unused = sockets.servers(); // Listing them deletes the sockets of killed servers.
            while (true) {
              SocketChannel person = socket.accept();
              inBackground(() -> serve(person));
            }
          } catch (IOException | IllegalStateException e) {
            LOG.debug("simmer ps cannot reach this server", e);
          }
        });
  }

  private static ServerSocketChannel open(SocketFolder sockets) throws IOException {
    OwnerOnly.createDirectories(sockets.folder());
    String id;
    do {
      id = HexFormat.of().toHexDigits((short) ThreadLocalRandom.current().nextInt());
    } while (Files.exists(sockets.path(id)));
    sockets.path(id).toFile().deleteOnExit();
    return sockets.listen(id);
  }

  private void serve(SocketChannel person) {
    try (person) {
      String line = new BufferedReader(Channels.newReader(person, UTF_8)).readLine();
      if (line != null) {
        answer(Request.JSON.readValue(line, Request.class), person);
      }
    } catch (IOException | UncheckedIOException e) {
      LOG.debug("A request of the user's was given up", e);
    }
  }

  private void answer(Request request, SocketChannel person) throws IOException {
    Optional<JobView> job =
        session.jobs().stream().filter(each -> each.id().equals(request.job())).findFirst();
    switch (request.action()) {
      case LIST -> write(person, Request.JSON.writeValueAsString(list()));
      case STOP ->
          write(person, job.map(found -> found.stop(request.person())).orElse(false).toString());
      case RELOAD -> write(person, String.valueOf(reload.getAsBoolean()));
      case FOLLOW -> job.ifPresent(found -> follow(found, person));
      // Only following gives all of a long output, and that ends only once the job is over.
      case READ ->
          job.ifPresent(
              found -> {
                if (isAlive(handles().get(found.id()))) {
                  write(person, found.output());
                } else {
                  follow(found, person);
                }
              });
    }
  }

  private static void follow(JobView job, SocketChannel person) {
    CompletableFuture<?> following = job.follow(text -> write(person, text));
    try {
      var unused = following.whenComplete((done, failure) -> endInput(person));
      // The person sends nothing more, so this returns when they leave or the output ends.
      person.read(ByteBuffer.allocate(1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      following.cancel(false);
    }
  }

  private List<ListedJob> list() {
    Map<String, JobHandle> handles = handles();
    return session.jobs().stream().map(job -> describe(job, handles.get(job.id()))).toList();
  }

  private ListedJob describe(JobView job, @Nullable JobHandle handle) {
    String output = job.output().strip();
    return new ListedJob(
        job.id(),
        application,
        state(job, handle),
        isAlive(handle),
        Duration.between(job.startedAt(), Instant.now()).toSeconds(),
        session.extensionContext().directory().toString(),
        job.label(),
        Ascii.truncate(output.substring(output.lastIndexOf('\n') + 1), LONGEST_LINE, "…"));
  }

  private static String state(JobView job, @Nullable JobHandle handle) {
    if (job.approval().isPresent()) {
      return "awaiting approval";
    } else if (handle != null && handle.isWaitingForInput()) {
      return "waiting for input";
    } else if (job.status() != JobStatus.RUNNING && isAlive(handle)) {
      return "left something running";
    }
    return job.status()
        + (job.status() == JobStatus.EXITED && job.exitCode().isPresent()
            ? " " + job.exitCode().getAsInt()
            : "");
  }

  private Map<String, JobHandle> handles() {
    return session.extensionContext().jobs().stream().collect(toMap(JobHandle::id, identity()));
  }

  private static boolean isAlive(@Nullable JobHandle handle) {
    return handle != null && handle.isAlive();
  }

  private static void write(SocketChannel person, String text) {
    try {
      for (ByteBuffer bytes = UTF_8.encode(text); bytes.hasRemaining(); ) {
        person.write(bytes);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void endInput(SocketChannel person) {
    try {
      person.shutdownInput();
    } catch (IOException e) {
      LOG.debug("The user has left already", e);
    }
  }

  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "simmer-person");
    thread.setDaemon(true);
    thread.start();
  }
}
