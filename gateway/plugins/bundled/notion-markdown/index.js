abg.registerContent(".notion-peek-renderer");
abg.registerContent(".notion-frame");
