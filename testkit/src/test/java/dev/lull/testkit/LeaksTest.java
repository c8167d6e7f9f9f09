package dev.lull.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class LeaksTest {
  @Test
  void namesAThreadUntilItEnds() throws Exception {
    Leaks leaks = Leaks.snapshot();
    CountDownLatch done = new CountDownLatch(1);
    Thread thread =
        virtualIfPossible().newThread(() -> Uninterruptibles.awaitUninterruptibly(done));
    thread.setName("forgotten");
    thread.start();
    try {
      assertThatThrownBy(leaks.within(Duration.ZERO)::assertNoNewThreads)
          .hasMessageContaining("forgotten");
    } finally {
      done.countDown();
    }
    leaks.assertNoNewThreads();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void namesASocketUntilItIsClosed() throws Exception {
    Leaks leaks = Leaks.snapshot();
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThatThrownBy(leaks.within(Duration.ZERO)::assertNoNewSockets)
          .hasMessageContaining("port " + socket.getLocalPort() + ", listening");
    }
    leaks.assertNoNewSockets();
  }

  @Test
  void ignoresTheTestkitsOwn() throws Exception {
    Leaks leaks = Leaks.snapshot();
    TestCluster cluster = TestCluster.shared("default");
    try (Relay relay = Relay.http(cluster);
        Http1Connection wire =
            Http1Connection.connect(
                cluster.authority().sslContext(), relay.url().getPort(), Duration.ZERO)) {
      wire.send(
          new Http1Connection.Head("GET /readyz HTTP/1.1", Map.of("Host", "localhost")),
          new byte[0]);
      assertThat(wire.readHead().status()).isEqualTo(200);
      cluster.kubectl("version");
      leaks.assertNoNewThreads();
      leaks.assertNoNewSockets();
    }
  }

  private static ThreadFactory virtualIfPossible() throws ReflectiveOperationException {
    if (Runtime.version().feature() < 21) {
      return Thread::new;
    }
    Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
    return (ThreadFactory)
        Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
  }
}
