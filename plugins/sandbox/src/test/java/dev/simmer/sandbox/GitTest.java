package dev.simmer.sandbox;

import static dev.simmer.sandbox.Machine.ABSENT;
import static dev.simmer.sandbox.Machine.READ_ONLY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.simmer.host.Session;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Git, where the repository's own directory is outside the session's. */
class GitTest {
  private static final String COMMIT = "echo 1 >new && git add new && git commit -m Inside";

  @RegisterExtension final Machine machine = new Machine();

  @BeforeEach
  void makeRepositories() throws Exception {
    Machine.needs("git");
    machine.outside(
        """
        cd; printf '[user]\\nname=Ada\\nemail=ada@example.org\\n' >.gitconfig
        git init -q library; git -C library commit -q --allow-empty -m First
        git init -q app; cd app; mkdir web; touch README web/page
        git -c protocol.file.allow=always submodule -q add ~/library vendor/library
        git add .; git commit -qm First; git worktree add -q ../feature
        """);
  }

  @ParameterizedTest
  @CsvSource({
    "app/web, app/.git",
    "feature, app/.git",
    "feature/web, app/.git",
    "app/vendor/library, app/.git/modules/vendor/library"
  })
  void commitsButChangesNeitherHooksNorConfigNorOtherFiles(String workspace, String repository)
      throws Exception {
    machine.outside("rm -r ~/" + repository + "/hooks");
    Session session = machine.open("home/" + workspace);

    machine.succeeds(session, COMMIT + " && git gc -q && [[ -z $(git status --short) ]]");

    assertThat(machine.outside("git -C ~/" + workspace + " log -1 --format='%an %s'"))
        .isEqualTo("Ada Inside");
    machine.fails(session, "touch ~/" + repository + "/hooks/pre-commit", READ_ONLY);
    machine.fails(session, "echo >>~/" + repository + "/config", READ_ONLY);
    machine.fails(session, "git config core.pager less", "config");
    machine.fails(session, "echo >>~/app/README", READ_ONLY);
  }

  @Test
  void aSubmoduleCanBeChangedOnlyFromADirectoryThatHoldsIt() throws Exception {
    machine.succeeds(machine.open("home/app/vendor"), "cd library && " + COMMIT);

    machine.fails(
        machine.open("home/app/web"), "touch ../.git/modules/vendor/library/hooks/new", READ_ONLY);
  }

  @Test
  void pruningSparesAWorktreeThatIsOutOfSight() throws Exception {
    machine.succeeds(machine.open("home/app"), "git worktree prune; git config core.pager less");

    assertThat(machine.outside("git -C ~/feature branch --show-current")).isEqualTo("feature");
  }

  @ParameterizedTest
  @CsvSource({
    "echo gitdir: ~/library/.git >.git",
    "echo gitdir: ~/app/.git/worktrees/feature >.git",
    "ln -s ~/library/.git .git"
  })
  void pointingAtARepositoryThatDoesNotPointBackShowsNothing(String point) throws Exception {
    Session session = machine.open("work");

    machine.succeeds(session, point);

    machine.fails(session, "ls ~/library/.git || ls ~/app/.git", ABSENT);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aUsersWorktreeReachesItsRepositoryOnlyIfThatIsListed(boolean listed) throws Exception {
    machine.outside("git -C ~/app config user.name Alice; git -C ~/app config user.email a@b.c");
    machine.outside("git -C ~/app worktree add -q ../../users/alice");
    machine.host.setting("sandbox.readable", listed ? List.of("~/app") : List.of());
    Session alice = machine.openFor("alice");

    if (listed) {
      machine.succeeds(alice, COMMIT + " && git worktree prune");
      machine.fails(alice, "touch ~/app/.git/hooks/pre-commit", READ_ONLY);
      assertThat(machine.path("home/app/.git/worktrees/feature/HEAD")).exists();
    } else {
      machine.fails(alice, "ls ~/app/.git", ABSENT);
    }
  }

  @Test
  void aRepositoryAroundTheHomeOrAroundAUsersDirectoryIsNotShown() throws Exception {
    machine.outside("git init -q users; git init -q home");

    machine.fails(machine.openFor("alice"), "ls ../.git", ABSENT);
    machine.fails(machine.open("home/notes"), "ls ../.git", ABSENT);
  }
}
