import heirloom.HeirloomException
import heirloom.Range
import heirloom.Ring
import heirloom.Session
import heirloom.Trust
import heirloom.beginPresentation
import heirloom.beginResponse
import heirloom.beginRingSignature
import heirloom.check
import heirloom.checkResponse
import heirloom.inspect
import heirloom.present
import heirloom.prove
import heirloom.responseForm
import heirloom.ringSign
import heirloom.ringVerify
import heirloom.verify
import java.io.File
import java.security.KeyPair
import java.security.KeyPairGenerator
import java.security.Signature
import java.util.Base64
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertContentEquals
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertTrue

/** Runs against the installed jar. `.ci/bindings` sets the two folders. */
class HeirloomTest {
    private val exchange = File(System.getenv("HEIRLOOM_EXCHANGE"))

    private fun read(name: String) = File(System.getenv("HEIRLOOM_SAMPLES"), name).readBytes()

    private fun newPair() = KeyPairGenerator.getInstance("EC").apply { initialize(256) }.generateKeyPair()

    private fun KeyPair.sign(message: ByteArray) =
        Signature.getInstance("SHA256withECDSA").run {
            initSign(private)
            update(message)
            sign()
        }

    private fun base64url(bytes: ByteArray) = Base64.getUrlEncoder().withoutPadding().encodeToString(bytes)

    private fun KeyPair.pem() =
        "-----BEGIN PUBLIC KEY-----\n${Base64.getEncoder().encodeToString(public.encoded)}\n-----END PUBLIC KEY-----\n".toByteArray()

    /** `.ci/bindings` copies it here. Its `check` throws unless the presentation is valid. */
    @Test
    fun theManualsExampleRuns() = main()

    @Test
    fun anAuthorizationRequestIsAnswered() {
        val trust = Trust(issuer = read("licence-issuer.pem"))
        val request = read("authorization-request.json")
        val response =
            beginResponse(listOf(read("licence.mdoc")), trust, request).use { pending ->
                assertContains(pending.disclosure(), "age_over_18")
                pending.finish(listOf(read("holder.pem")))
            }
        assertContains(checkResponse(responseForm(response).toByteArray(), trust, request), "age_over_18")
        assertFailsWith<HeirloomException.BadInput> { checkResponse(response, trust, request, Session(origin = "https://shop.example")) }
    }

    @Test
    fun `a java security key signs between two calls after consent`() {
        val (issuer, holder) = newPair() to newPair()
        val (x, y) =
            holder.public.encoded
                .takeLast(64)
                .chunked(32) { base64url(it.toByteArray()) }
        val payload = """{"name":"Zoë","cnf":{"jwk":{"kty":"EC","crv":"P-256","x":"$x","y":"$y"}}}"""
        val signed = listOf("""{"alg":"ES256"}""", payload).joinToString(".") { base64url(it.toByteArray()) }
        val token = "$signed.${base64url(issuer.sign(signed.toByteArray()))}".toByteArray()
        val trust = Trust(issuer = issuer.public.encoded)
        val request = """{"nonce":"n","audience":"shop","reveal":[["name"]]}""".toByteArray()

        val shown =
            beginPresentation(listOf(token), trust, request).use { pending ->
                assertEquals("shop", pending.audience())
                assertContains(pending.disclosure(), "Zoë")
                assertContentEquals(holder.public.encoded, pending.holderKey())
                assertFailsWith<HeirloomException.Rejected> { pending.addSignature(issuer.sign(pending.bytesToSign()!!)) }
                pending.addSignature(holder.sign(pending.bytesToSign()!!))
                pending.finish(emptyList())
            }
        assertContains(check(shown, trust, request), "Zoë")
        assertContains(inspect(shown), "P-256 key signed")
        val refusal = assertFailsWith<HeirloomException.Rejected> { check(shown, Trust(issuer = holder.pem()), request) }
        assertEquals("ProofRejected", refusal.kind)
        assertFailsWith<HeirloomException.BadInput> { present(listOf(byteArrayOf(1)), trust, request) }
    }

    @Test
    fun `it checks what the others made and leaves its own`() {
        val trust = Trust(roots = read("state/root.pem"), status = listOf(read("state/status.jwt")), now = "2026-06-01T00:00:00Z")
        val request = read("state/request.json")
        val others = exchange.listFiles { file -> file.extension == "bin" }!!
        assertTrue(others.isNotEmpty())
        others.forEach { assertEquals(File(exchange, "result.json").readText().trim(), check(it.readBytes(), trust, request)) }
        File(exchange, "kotlin.bin").writeBytes(present(listOf(read("state/identity.sdjwt")), trust, request, listOf(read("holder.pem"))))
    }

    @Test
    fun `a proof of possession reveals its ranges`() {
        val (key, context) = read("key.pem") to "nonce".toByteArray()
        val proof = prove(key, read("message.txt"), read("signature.hex"), context, listOf(Range(0u, 8u)))
        assertEquals(listOf("Heirloom"), verify(proof, key, context).map { it.bytes.decodeToString() })
        assertFailsWith<HeirloomException.Rejected> { verify(proof, key, "other".toByteArray()) }
    }

    @Test
    fun `a member signs for a ring in one call or two`() {
        val (member, message) = newPair() to "note".toByteArray()
        val ring = Ring(member.pem() + read("key.pem"))
        val pending = beginRingSignature(ring, message, member.public.encoded, randomNonces = true)
        val signature = pending.use { it.finish(member.sign(it.bytesToSign())) }
        assertEquals(2u, ringVerify(signature, ring, message))
        assertFailsWith<HeirloomException.Rejected> { ringVerify(signature, ring, "other".toByteArray()) }
        assertFailsWith<HeirloomException.BadInput> { ringSign(ring, message, read("holder.pem")) }
    }
}
