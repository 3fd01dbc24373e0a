abg.registerCommand("ping", (_args, { plugin }) => ({ ok: true, message: "pong", plugin, version: abg.version }));
