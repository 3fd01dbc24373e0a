/** The page that records is out of sight and cannot show the browser's prompt, so this window does. */
export async function askForMicrophone(): Promise<void> {
  // If this fails, so does the recording, and that says why.
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch(() => undefined);
  for (const track of stream?.getTracks() ?? []) track.stop();
}
