package dev.simmer.terminal;

import dev.simmer.host.Call;
import dev.simmer.testkit.TestHost;
import dev.simmer.testkit.ToolContract;
import java.util.Map;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class ContractTest extends ToolContract {
  @Override
  protected TestHost newHost() {
    return TerminalFixture.newHost(TerminalFixture.LAUNCHER);
  }

  @Override
  protected Call startSlowCall(TestHost host) {
    return host.call("bash", Map.of("command", "sleep 300"));
  }
}
