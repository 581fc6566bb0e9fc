package dev.simmer.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Collects the changes of one setup, and leaves out those that are already in place. */
final class Plan {
  /** Every file that is wholly Simmer's holds this, and no other file is replaced or deleted. */
  static final String SIGNATURE = "Written by simmer setup";

  private final List<Change> changes = new ArrayList<>();

  private boolean changesFiles;

  boolean changesFiles() {
    return changesFiles;
  }

  List<Change> changes() {
    return List.copyOf(changes);
  }

  void add(String description, Change.Action action) {
    changes.add(new Change(description, action));
  }

  /** Edits one of the user's JSON files. A file that ends up empty is deleted. */
  void editJson(Path file, String description, Consumer<ObjectNode> edit) throws IOException {
    ObjectNode before = JsonFiles.read(file);
    ObjectNode after = before.deepCopy();
    try {
      edit.accept(after);
    } catch (UnsupportedOperationException wrongType) {
      throw new SetupException(file + " has a value of the wrong type: " + wrongType.getMessage());
    }
    if (after.equals(before)) {
      return;
    }
    WritableFile target = WritableFile.of(file);
    addToFile(
        "In " + file + ", " + description,
        after.isEmpty() && !target.isShared()
            ? () -> Files.delete(file)
            : () -> target.write(JsonFiles.format(after)));
  }

  /** Writes a file that is wholly Simmer's, or deletes it if it is not {@code wanted}. */
  void ownFile(Path file, boolean wanted, String content) throws IOException {
    String present = Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : null;
    if (present != null && !present.contains(SIGNATURE)) {
      throw new SetupException(file + " was not written by simmer setup. Move it away first.");
    }
    if (wanted && !content.equals(present)) {
      WritableFile target = WritableFile.of(file);
      addToFile("Write " + file + ":\n" + content, () -> target.write(content));
    } else if (!wanted && present != null) {
      addToFile("Delete " + file, () -> Files.delete(file));
    }
  }

  private void addToFile(String description, Change.Action action) {
    changesFiles = true;
    add(description, action);
  }
}
