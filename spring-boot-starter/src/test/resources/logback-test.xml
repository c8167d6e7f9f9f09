<configuration>
  <!-- The tests fail starts and connections on purpose. -->
  <root level="OFF" />
</configuration>
