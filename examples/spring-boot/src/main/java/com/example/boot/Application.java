package com.example.boot;

import dev.lull.Controller;
import dev.lull.Manager;
import dev.lull.access.ClusterAccess;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** Runs every bean that is a controller. Spring closes the manager when it stops. */
@SpringBootApplication(proxyBeanMethods = false)
public class Application {
  /** Starts the application. */
  public static void main(String[] arguments) {
    SpringApplication.run(Application.class, arguments);
  }

  @Bean
  Manager manager(
      List<Controller<?>> controllers,
      ObjectProvider<ClusterAccess> access,
      @Value("${lull.backend:fabric8}") String backend) {
    Manager.Builder builder = Manager.builder().backend(backend);
    access.ifAvailable(builder::access);
    controllers.forEach(builder::add);
    return builder.start();
  }
}
