abg.registerContent('[role="main"]');
