package dev.simmer.store;

import static dev.simmer.store.Refusals.assertRefused;
import static dev.simmer.store.contract.Samples.SESSION;
import static dev.simmer.store.contract.Samples.event;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.simmer.host.inbox.StoreException;
import dev.simmer.store.contract.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.SQLiteDataSource;

class SqliteFileTest {
  private static final Timeouts HASTY =
      new Timeouts(
          Duration.ofSeconds(1),
          Duration.ZERO,
          Duration.ZERO,
          Duration.ofMinutes(5),
          Place.HEARTBEAT);

  @TempDir Path directory;
  @TempDir Path scratch;
  private Place place;
  private Path file;

  @BeforeEach
  void choose() {
    place = Place.sqlite(directory);
    file = directory.resolve("store.db");
  }

  @AfterEach
  void close() throws Exception {
    place.close();
  }

  @Test
  void filesArePrivateAndKeepTheirNames() throws IOException {
    Path odd = directory.resolve("new folder/what?mode=ro#100%.db");
    try (JdbcStore store = JdbcStore.open(odd.toString());
        Stream<Path> files = Files.list(odd.getParent())) {
      assertThat(mode(odd.getParent())).isEqualTo("rwx------");
      assertThat(files)
          .hasSize(4)
          .allSatisfy(it -> assertThat(it.toString()).startsWith(odd.toString()))
          .allSatisfy(it -> assertThat(mode(it)).isEqualTo("rw-------"));
      assertThat(store.logDirectory().orElseThrow()).hasParentRaw(Path.of(odd + "-logs"));
    }
  }

  @Test
  void theStateDirectoryFollowsXdg() {
    assertThat(PrivateFiles.stateDirectory(Map.of("XDG_STATE_HOME", "/state", "HOME", "/me")))
        .hasToString("/state/simmer");
    for (String ignored : List.of("", "relative")) {
      assertThat(PrivateFiles.stateDirectory(Map.of("XDG_STATE_HOME", ignored, "HOME", "/me")))
          .hasToString("/me/.local/state/simmer");
    }
  }

  @Test
  void aHoldOutlastsOtherStoresOfThisProcessAndIsSeenThroughALink() throws IOException {
    place.open(options -> options.hostName("the test")).hold(SESSION, rival -> {});
    Path link = Files.createSymbolicLink(directory.resolve("link.db"), file);
    try (JdbcStore other = JdbcStore.open(link.toString())) {
      Thread.currentThread().interrupt();
      assertRefused(() -> other.hold(SESSION, rival -> {}), "is held by the test");
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }

    assertThat(visit(link)).contains("is held by the test");
  }

  @Test
  void aLockedStoreIsNamedAndWorksAgainAfterwards() throws Exception {
    JdbcStore store = place.open(options -> options.timeouts(HASTY));
    try (Connection connection = place.connect();
        Statement other = connection.createStatement()) {
      other.execute("BEGIN EXCLUSIVE");
      assertRefused(
          () -> store.write(Samples.running("bash_1"), event("e", "bash_1")),
          file.toString(),
          "is locked");
      assertRefused(() -> place.open(options -> options.timeouts(HASTY)), "is locked");
    }

    store.write(Samples.running("bash_1"), event("e", "bash_1"));
    assertThat(store.pending(SESSION, 10)).hasSize(1);
  }

  @Test
  void aReadOnlyFileOrDirectoryIsNamed() throws IOException {
    place.open().close();
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--------"));
    Path shut = Files.createDirectory(directory.resolve("shut"));
    Path inShut = Files.copy(file, shut.resolve("old.db"));
    Files.setPosixFilePermissions(inShut, PosixFilePermissions.fromString("rw-------"));
    Files.setPosixFilePermissions(shut, PosixFilePermissions.fromString("r-x------"));

    assertThat(visit(file, inShut, shut.resolve("new.db")).lines())
        .hasSize(3)
        .allSatisfy(line -> assertThat(line).contains("is read-only"));

    // A refused attempt must leave nothing behind that keeps the mended store from opening.
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    assertThat(visit(file)).isEqualToIgnoringNewLines("held");
  }

  @Test
  void whatIsNoDatabaseIsRefusedUntouched() throws IOException {
    for (String text : List.of("x", "notes\n", "notes\n".repeat(1000))) {
      Files.writeString(file, text);
      assertRefusedUntouched("is corrupt, or is not a database");
    }
  }

  @Test
  void aDamagedOrShortenedFileIsRefusedUntouched() throws IOException {
    try (JdbcStore store = place.open()) {
      store.write(Samples.running("bash_1"), event("e", "bash_1"));
    }
    byte[] bytes = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
    assertRefusedUntouched("is corrupt");

    Arrays.fill(bytes, bytes.length - 4096, bytes.length, (byte) 0x55);
    Files.write(file, bytes);
    assertRefusedUntouched("is corrupt");
  }

  @Test
  void anotherProgramsDatabaseIsRefusedUntouched() throws Exception {
    place.execute("CREATE TABLE recipes (name TEXT)");
    assertRefusedUntouched("another program's database");
  }

  @Test
  void aNewerFileIsRefusedUntouched() throws Exception {
    place.open().close();
    place.execute("UPDATE simmer_store SET version = 3");
    assertRefusedUntouched("schema version 3");
  }

  @Test
  void aPathThatCannotBeAFileIsExplained() throws IOException {
    assertRefused(() -> JdbcStore.open(directory.toString()), "is not a file");
    Files.writeString(file, "text");
    assertRefused(() -> JdbcStore.open(file + "/store.db"), "is not a directory");
    assertRefused(() -> JdbcStore.open(file + "\0x"), "path is not valid");
  }

  @Test
  void aKilledHostLeavesNothingInTheTemporaryDirectory() throws IOException {
    try (AgentProcess agent = new AgentProcess(file.toString(), scratch)) {
      assertThat(agent.ask("open")).isEqualTo("ok");
    }

    assertThat(scratch).isDirectoryNotContaining("glob:**sqlite*");
  }

  @Test
  void aTemporaryDirectoryThatIsNoexecIsPassedOverOrNamedInOneLine() throws IOException {
    String script = "mount -t tmpfs -o noexec none \"$0\" && exec \"$@\"";
    List<String> command =
        new ArrayList<>(
            List.of(
                "unshare", "--map-root-user", "--mount", "sh", "-c", script, scratch.toString()));
    assumeTrue(succeeds(command), "no mount can be made");
    command.addAll(Programs.java(scratch, Visitor.class));
    List<String> elsewhere = Stream.concat(command.stream(), Stream.of(file.toString())).toList();
    command.add(scratch.resolve("store.db").toString());

    assertThat(Programs.run(directory, elsewhere)).isEqualTo("held\n");
    assertThat(Programs.run(directory, command)).hasLineCount(1).contains("mounted noexec");
  }

  @Test
  void aDataSourceLeadsToItsFile() {
    SQLiteDataSource source = new SQLiteDataSource();
    source.setUrl(place.url);
    try (JdbcStore store = JdbcStore.builder(source).open()) {
      assertThat(store.id()).isEqualTo(place.open().id());
    }

    source.setUrl("jdbc:sqlite::memory:");
    assertRefused(() -> JdbcStore.builder(source).open(), "needs a file");
  }

  private boolean succeeds(List<String> prefix) {
    try {
      Programs.run(directory, Stream.concat(prefix.stream(), Stream.of("true")).toList());
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private void assertRefusedUntouched(String words) throws IOException {
    byte[] before = Files.readAllBytes(file);
    String[] neighbours = directory.toFile().list();

    assertRefused(place::open, file.toString(), words);
    assertThat(file).hasBinaryContent(before);
    assertThat(directory.toFile().list()).containsExactlyInAnyOrder(neighbours);
  }

  /**
   * Opens each store from another process. File permissions apply to that process even if the tests
   * run as root.
   */
  private String visit(Path... stores) throws IOException {
    List<String> command = new ArrayList<>();
    if (Programs.AS_ROOT) {
      command.addAll(List.of("setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"));
    }
    command.addAll(Programs.java(scratch, Visitor.class));
    Stream.of(stores).map(Path::toString).forEach(command::add);
    return Programs.run(scratch, command);
  }

  private static String mode(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  static final class Visitor {
    private Visitor() {}

    public static void main(String[] stores) {
      for (String path : stores) {
        try (JdbcStore store = JdbcStore.open(path)) {
          store.hold(SESSION, rival -> {});
          System.out.println("held");
        } catch (StoreException e) {
          System.out.println(e.getMessage());
        }
      }
    }
  }
}
