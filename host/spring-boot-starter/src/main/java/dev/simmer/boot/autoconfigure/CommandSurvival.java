package dev.simmer.boot.autoconfigure;

import java.util.regex.Pattern;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.cloud.CloudPlatform;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/**
 * Decides whether commands outlive a restart when the properties do not say. Shutdown does not wait
 * for a command that is left to the next instance, so one is left only where that can adopt it.
 */
final class CommandSurvival {
  static final int SECONDS = 600;

  private static final Pattern DATABASE_ELSEWHERE =
      Pattern.compile(
          "(?i)jdbc:postgresql://(?!(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?([/?]|$)).*");

  private CommandSurvival() {}

  static boolean isDefault(Environment environment, BeanFactory beans) {
    Binder properties = Binder.get(environment);
    return properties.bind("simmer.shell.enabled", Boolean.class).orElse(false)
        && !properties.bind("simmer.terminal.survive-seconds", String.class).isBound()
        && System.getProperty("os.name").equals("Linux")
        && !text(properties, "simmer.terminal.launcher").equalsIgnoreCase("portable")
        && !endsWithItsContainer(environment)
        && hasItsStoreOnThisMachine(properties, beans);
  }

  private static boolean endsWithItsContainer(Environment environment) {
    CloudPlatform platform = CloudPlatform.getActive(environment);
    return platform == null ? ProcessHandle.current().pid() == 1 : platform != CloudPlatform.NONE;
  }

  /** With any other store, an instance on another machine may take the job, and report it lost. */
  private static boolean hasItsStoreOnThisMachine(Binder properties, BeanFactory beans) {
    return beans.containsBean("simmerStore")
        && !beans.containsBean("simmerDataSource")
        && !DATABASE_ELSEWHERE.matcher(text(properties, "simmer.store.url")).matches();
  }

  private static String text(Binder properties, String name) {
    return properties.bind(name, String.class).orElseGet(() -> "").strip();
  }
}
