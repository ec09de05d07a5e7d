(* Logarithms, roots and finite sums. Nothing here knows of bandits. *)

From Coq Require Export Lia Lra.
Require Export Statements.

(* Prove that a product, quotient, power or root is positive, or not negative. *)
Ltac positive := solve [
  lra
| apply pow2_ge_0 | apply sqrt_pos | apply exp_pos | apply pos_INR
| apply sqrt_lt_R0; positive
| apply pow_lt; positive
| apply Rmult_lt_0_compat; positive
| apply Rmult_le_pos; positive
| apply Rinv_0_lt_compat; positive
| apply Rlt_le, Rinv_0_lt_compat; positive
| apply Rplus_lt_le_0_compat; positive
| apply Rplus_le_le_0_compat; positive ].

Lemma div_le a b c : 0 < c -> a <= b * c -> a / c <= b.
Proof.
  intros. apply Rmult_le_reg_r with c; [lra |].
  replace (a / c * c) with a by (field; lra). lra.
Qed.

(** Logarithms *)

Lemma log_le x y : 0 < x -> x <= y -> ln x <= ln y.
Proof. intros ? [? | ->]; [apply Rlt_le, ln_increasing |]; lra. Qed.

Lemma log_le_inv x y : 0 < y -> ln x <= ln y -> x <= y.
Proof.
  intros. apply Rnot_lt_le. intro. pose proof (ln_increasing y x). lra.
Qed.

Lemma log_nonnegative x : 1 <= x -> 0 <= ln x.
Proof. intro. rewrite <- ln_1. apply log_le; lra. Qed.

Lemma log_div x y : 0 < x -> 0 < y -> ln (x / y) = ln x - ln y.
Proof. intros. unfold Rdiv. rewrite ln_mult, ln_Rinv by positive. lra. Qed.

Lemma log_square x : 0 < x -> ln (x ^ 2) = 2 * ln x.
Proof. intro. replace (x ^ 2) with (x * x) by ring. rewrite ln_mult; lra. Qed.

Lemma log_tangent x m : 0 < x -> 0 < m -> ln x <= ln m + x / m - 1.
Proof.
  intros. pose proof (exp_ineq1_le (ln (x / m))) as tangent.
  rewrite exp_ln, log_div in tangent by positive. lra.
Qed.

Lemma EP_log k u : 0 <= k -> 0 <= u -> Rmin 1 (k * u) <= (k + 1) * ln (1 + u).
Proof.
  intros. assert (fraction : u <= ln (1 + u) * (1 + u)).
  { pose proof (log_tangent 1 (1 + u)) as tangent. rewrite ln_1 in tangent.
    assert (1 / (1 + u) * (1 + u) = 1) by (field; lra).
    assert (1 - 1 / (1 + u) <= ln (1 + u)) by lra. nra. }
  apply Rmult_le_reg_r with (1 + u); [lra |].
  apply Rle_trans with ((k + 1) * u); [| nra].
  apply Rmin_case_strong; nra.
Qed.

(** Squares and roots *)

Lemma between_roots x y : 0 <= y -> x ^ 2 <= y ^ 2 -> - y <= x <= y.
Proof. split; nra. Qed.

Lemma le_root x y : x ^ 2 <= y -> x <= sqrt y.
Proof. intro. apply between_roots; [positive |]. rewrite pow2_sqrt; nra. Qed.

Lemma square_le x y : sqrt x <= y -> 0 <= x -> x <= y ^ 2.
Proof.
  intros. rewrite <- (pow2_sqrt x) by lra. apply pow_incr. split; positive.
Qed.

(* The heart of Cauchy-Schwarz. *)
Lemma L1_cauchy a p c :
  0 <= c -> (forall x, 0 <= a - 2 * x * p + x ^ 2 * c) -> p ^ 2 <= a * c.
Proof.
  intros [? | <-] quadratic.
  - specialize (quadratic (p / c)).
    replace p with (p / c * c) in quadratic at 2 by (field; lra).
    replace p with (p / c * c) by (field; lra). nra.
  - destruct (Req_dec p 0); [nra |]. specialize (quadratic ((a + 1) / p / 2)).
    assert ((a + 1) / p * p = a + 1) by (field; lra). lra.
Qed.

(** Sums *)

Lemma sum_le n f g : (forall i, i upto n -> f i <= g i) -> sum n f <= sum n g.
Proof.
  induction n; intro each; simpl; [lra |].
  apply Rplus_le_compat; [apply IHn; intros |]; apply each; lia.
Qed.

Lemma sum_eq n f g : (forall i, i upto n -> f i = g i) -> sum n f = sum n g.
Proof. intro each. apply Rle_antisym; apply sum_le; intros; rewrite each; auto; lra. Qed.

Lemma sum_constant n c : sum n (fun _ => c) = n * c.
Proof. induction n; [simpl | rewrite S_INR; cbn [sum]]; lra. Qed.

Lemma sum_scale n c f : sum n (fun i => c * f i) = c * sum n f.
Proof. induction n; simpl; [| rewrite IHn]; lra. Qed.

Lemma sum_linear n c f g h :
  (forall i, i upto n -> h i = f i + c * g i) -> sum n h = sum n f + c * sum n g.
Proof. intros ->%sum_eq. induction n; simpl; lra. Qed.

Lemma sum_at_most n f c : (forall i, i upto n -> f i <= c) -> sum n f <= n * c.
Proof. intro. rewrite <- sum_constant. now apply sum_le. Qed.

Lemma sum_single n i f : i upto n -> (forall j, i <> j -> f j = 0) -> sum n f = f i.
Proof.
  intros inside others. induction n; [lia |]. simpl.
  destruct (Nat.eq_dec i (S n)) as [-> | ?].
  - rewrite (sum_eq n f (fun _ => 0)), sum_constant; [lra |].
    intros. apply others. lia.
  - rewrite IHn, (others (S n)) by lia. lra.
Qed.

Lemma sum_squares n f : 0 <= sum n (fun i => f i * f i).
Proof. induction n; simpl; nra. Qed.

(* The sum of the squares of f - x g, expanded. *)
Lemma sum_expanded n f g x :
  0 <= sum n (fun i => f i * f i) - 2 * x * sum n (fun i => f i * g i)
       + x ^ 2 * sum n (fun i => g i * g i).
Proof.
  induction n; cbn [sum]; [lra |].
  pose proof (pow2_ge_0 (f (S n) - x * g (S n))). lra.
Qed.

Lemma U_cauchy n f g a b :
  sum n (fun i => f i * f i) <= a -> sum n (fun i => g i * g i) <= b ->
  sum n (fun i => f i * g i) ^ 2 <= a * b.
Proof.
  intros. eapply Rle_trans.
  - apply L1_cauchy; [| apply sum_expanded]. apply sum_squares.
  - apply Rmult_le_compat; auto using sum_squares.
Qed.

Lemma le_greatest n f i : i upto n -> f i <= greatest n f.
Proof.
  induction n; intro; [lia |]. simpl.
  destruct (Nat.eq_dec i (S n)) as [-> | ?]; [apply Rmax_r |].
  eapply Rle_trans; [apply IHn; lia | apply Rmax_l].
Qed.
