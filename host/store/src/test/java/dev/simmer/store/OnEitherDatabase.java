package dev.simmer.store;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each test of a subclass in an empty place on SQLite, and in one on PostgreSQL. */
@ParameterizedClass
@ValueSource(strings = {"sqlite", "postgres"})
abstract class OnEitherDatabase {
  @Parameter String database;
  @TempDir Path directory;
  Place place;

  @BeforeEach
  void createPlace() throws Exception {
    place = Place.of(database, directory);
  }

  @AfterEach
  void closePlace() throws Exception {
    if (place != null) {
      place.close();
    }
  }
}
