<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%level %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="dev.lull.spring.LullAutoConfiguration" level="WARN">
    <appender-ref ref="console" />
  </logger>
  <!-- The tests fail starts and connections on purpose. -->
  <root level="OFF" />
</configuration>
